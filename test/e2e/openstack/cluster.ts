import { Terraform } from "../support/terraform.js";
import { Workspace } from "../support/workspace.js";
import { offer } from "./services.js";
import type { Project } from "./site.js";

/** What `create cluster` needs to know of the site, for three masters behind a load balancer. */
export const siteFlags = [
  "--cloud=openstack",
  `--zones=${offer.zones.join()}`,
  "--master-count=3",
  "--network-cidr=10.0.0.0/16",
  `--image=${offer.images[0]}`,
  "--master-size=m1.medium",
  "--node-size=m1.medium",
  `--os-ext-net=${offer.externalNetwork}`,
  "--os-octavia",
];

export interface AppliedCluster {
  readonly workspace: Workspace;
  readonly terraform: Terraform;
}

/** Creates a private cluster with these further flags, and applies it as the project's member. */
export async function applyCluster(project: Project, name: string, ...flags: string[]): Promise<AppliedCluster> {
  const workspace = new Workspace();
  await workspace.keelson("create", "cluster", name, ...siteFlags, "--topology=private", ...flags);
  await workspace.keelson("synth");
  const terraform = new Terraform(workspace.path("out/terraform", name), project.env);
  await terraform.init();
  await terraform.apply();
  return { workspace, terraform };
}
