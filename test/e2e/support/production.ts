import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stableChannel } from "../../../src/catalog/channel.js";
import { aws } from "../../../src/components/aws/cloud.js";
import { Moto } from "./moto.js";
import { repository, Workspace } from "./workspace.js";

export const production = "production.example.com";

/** The example, in the region in which the tests ask moto. */
export function productionManifest(): string {
  return readFileSync(join(repository, `stacks/${production}.yaml`), "utf8").replaceAll("eu-west-1", "us-east-1");
}

export function createProduction(): Workspace {
  const workspace = new Workspace();
  mkdirSync(workspace.path("stacks"));
  writeFileSync(workspace.path(`stacks/${production}.yaml`), productionManifest());
  return workspace;
}

/** An account with the default image, AWS's managed policies and the example's hosted zone. */
export async function startProductionAccount(): Promise<{ moto: Moto; zone: string }> {
  const images = stableChannel(aws.profile).images.map(({ name: image }, index) => {
    const [owner = "", ...name] = image.split("/");
    return { id: `ami-0000000000000000${index}`, owner, name: name.join("/") };
  });
  const moto = await Moto.start({ images, env: { MOTO_IAM_LOAD_MANAGED_POLICIES: "true" } });
  return { moto, zone: await moto.createHostedZone("example.com") };
}
