import * as z from "zod";
import type { NetworkFinder } from "../../../create/look-up.js";
import { openApi } from "./api.js";

const vpcs = {
  name: "vpcs",
  item: z.object({ id: z.string(), region: z.string(), ip_range: z.string() }),
  scopes: { list: "vpc:read" },
};

/** A VPC has no subnets. */
export function openNetworkFinder(region: string): NetworkFinder {
  return {
    async network(id) {
      const found = (await openApi("--vpc").list(vpcs)).find((vpc) => vpc.id === id && vpc.region === region);
      return found && { ranges: [found.ip_range] };
    },
    subnets: async () => [],
    subnetsIn: async () => [],
    close: () => {},
  };
}
