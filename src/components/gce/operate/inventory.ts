import type { Inventory } from "../../../operate/restore/missing.js";
import { regionOf } from "../../google/names.js";
import { openGoogle } from "../../google/operate/client.js";
import { DRIVER } from "../addons/gcp-pd-csi-driver.js";
import type { GceTopology } from "../facts.js";
import { projectOf } from "./leftovers/project.js";

/** The driver's handle is a disk's path. It takes UNSPECIFIED for its own project, and for any zone. */
const DISK = /projects\/([^/]+)\/(?:zones|regions)\/([^/]+)\/disks\/([^/]+)$/;
const ANY = "UNSPECIFIED";

export async function openGceInventory({ name, region, cloudFacts }: GceTopology): Promise<Inventory> {
  const project = projectOf(await openGoogle(name, cloudFacts.impersonateServiceAccount), cloudFacts.project);
  const partsOf = (path: string): string[] => DISK.exec(path)?.slice(1) ?? [];
  return {
    driver: DRIVER,
    async existingVolumes(handles) {
      const paths = (await project.list("aggregated", "disks")).flatMap(({ selfLink }) => {
        const [owner, place = "", disk] = partsOf(selfLink);
        if ((regionOf(place) ?? place) !== region) return [];
        return [owner, ANY].flatMap((each) => [`${each} ${place} ${disk}`, `${each} ${ANY} ${disk}`]);
      });
      const known = new Set(paths);
      return new Set(handles.filter((handle) => known.has(partsOf(handle).join(" "))));
    },
    async loadBalancerAddresses() {
      const rules = [
        ...(await project.list(`regions/${region}`, "forwardingRules")),
        ...(await project.list("global", "forwardingRules")),
      ];
      return new Set(rules.flatMap(({ IPAddress }) => IPAddress?.toLowerCase() ?? []));
    },
    close: () => {},
  };
}
