import { expect, it, vi } from "vitest";
import { operatorOf } from "../../../src/operate/operator.js";
import { compiled } from "../../support/clusters.js";
import { useServer } from "./stand-in.js";

const disk = (path) => ({
  name: "any",
  selfLink: `https://www.googleapis.com/compute/v1/projects/demo-project/${path}`,
});
const rule = (IPAddress) => ({ items: [{ name: "any", selfLink: "any", IPAddress }] });
const disks = ["zones/us-central1-a/disks/near", "regions/us-central1/disks/wide", "zones/us-east1-b/disks/far"].map(
  disk,
);
const ANSWERS = {
  "aggregated/disks": { items: { any: { disks } } },
  "regions/us-central1/forwardingRules": rule("192.0.2.1"),
  "global/forwardingRules": rule("192.0.2.2"),
};
const url = useServer((request) => [200, ANSWERS[/demo-project\/([^?]+)/.exec(request.url)[1]]]);

it("on Compute Engine, a disk in another region counts as gone", async () => {
  vi.stubEnv("GOOGLE_COMPUTE_CUSTOM_ENDPOINT", `${url()}/compute/v1/`);
  vi.stubEnv("GOOGLE_OAUTH_ACCESS_TOKEN", "mine");
  vi.stubEnv("NO_PROXY", "127.0.0.1");
  const { topology } = compiled(undefined, { zones: ["us-central1-a"], project: "demo-project" });
  const cloud = await operatorOf(topology).openInventory();
  const here = [
    "projects/demo-project/zones/us-central1-a/disks/near",
    "projects/demo-project/regions/us-central1/disks/wide",
    "projects/UNSPECIFIED/zones/UNSPECIFIED/disks/near",
  ];
  const gone = [
    "projects/demo-project/zones/us-east1-b/disks/far",
    "projects/demo-project/zones/us-central1-b/disks/near",
    "near",
  ];

  expect([...(await cloud.existingVolumes([...here, ...gone]))]).toEqual(here);
  expect([...(await cloud.loadBalancerAddresses())]).toEqual(["192.0.2.1", "192.0.2.2"]);
});
