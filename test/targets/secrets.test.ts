// Secrets that the deployer supplies, and those that a resource makes, in every engine.
import * as pulumi from "@pulumi/pulumi";
import { App, TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { describe, expect, it } from "vitest";
import type { Graph } from "../../src/graph/graph.js";
import { concat, Ref, SecretInput } from "../../src/graph/value.js";
import { digitalocean } from "../../src/providers/digitalocean/provider.js";
import { providers } from "../../src/providers/index.js";
import { openstack } from "../../src/providers/openstack/provider.js";
import { readConfiguration } from "../../src/review/plan/configuration.js";
import { predictChanges } from "../../src/review/plan/predict.js";
import { addGraph } from "../../src/targets/cdktf/constructs.js";
import { renderHcl } from "../../src/targets/hcl/render.js";
import { readHcl } from "../../src/targets/hcl/to-json.js";
import { register } from "../../src/targets/pulumi/resources.js";
import { readSecret } from "../../src/targets/pulumi/secrets.js";
import { renderTerraform, terraformDocument } from "../../src/targets/terraform/render.js";
import { deploymentOfTerraform } from "./support/deployment.js";
import { graphOf, node } from "./support/graphs.js";
import { deploymentOfPulumi, runUnderMocks } from "./support/mocks.js";

const NAME = "digitalocean_cluster_token";
const token = new SecretInput(NAME, 'A "token", not a ${template}.');

function graphWith(secret: SecretInput, cluster = "a"): Graph {
  const droplet = (name: string, value: SecretInput | Ref) =>
    node(`digitalocean_droplet.${name}_${cluster}`, {
      name,
      image: "debian",
      size: "small",
      userData: concat('#cloud-config\nTOKEN="', value, '"\n'),
    });
  const [key, credential] = ["digitalocean_spaces_key", "openstack_identity_application_credential_v3"].map(
    (type) => `${type}.nodes_${cluster}`,
  );
  const nodes = [
    node(key, { name: "nodes" }),
    node(credential, { name: "nodes" }),
    droplet("master", secret),
    droplet("node", new Ref(key, "secretKey")),
    node(`openstack_compute_instance_v2.node_${cluster}`, { name: "node", userData: new Ref(credential, "secret") }),
  ];
  return graphOf(nodes, {
    providers: [
      { ...digitalocean, args: {} },
      { ...openstack, args: { region: "north" } },
    ],
    outputs: { key: { description: "The key's ID.", value: new Ref(key, "accessKey") } },
  });
}

const graph = graphWith(token);
const terraform = JSON.parse(renderTerraform(graph));

describe("Terraform", () => {
  it.each(["root", "module"] as const)("declares a sensitive variable with no default in a %s", (form) => {
    const { variable, locals } = JSON.parse(renderTerraform(graph, form));
    expect(variable).toEqual({
      [NAME]: { description: token.description, type: "string", sensitive: true, validation: [expect.anything()] },
    });
    expect(locals.digitalocean_droplet_master_a_user_data).toContain(`TOKEN="\${var.${NAME}}"`);
  });

  it("has no such section without a secret", () => {
    expect(JSON.parse(renderTerraform(graphOf([node("aws_vpc.a", {})])))).not.toHaveProperty("variable");
  });

  it("as HCL hands it to the template, and reads back the same", () => {
    const files = renderHcl(terraformDocument(graph, "root"), graph);
    expect(files.get("variables.tf")).toMatch(/^ {2}type += string$/m);
    expect(files.get("variables.tf")).toContain('"A \\"token\\", not a $${template}."');
    expect(files.get("network.tf")).toContain(`${NAME} = var.${NAME}`);
    const declarations = new Map([...files].filter(([name]) => name.endsWith(".tf")));
    expect(readHcl(declarations, (path) => files.get(path), providers)).toBe(renderTerraform(graph));
  });

  it("is reviewed as a value that stays the same while its name does", () => {
    const changes = (next: SecretInput) =>
      predictChanges(readConfiguration(renderTerraform(graph)), readConfiguration(renderTerraform(graphWith(next))));
    expect(changes(new SecretInput(NAME, "Other words."))).toEqual([]);
    expect(changes(new SecretInput("other", token.description))).toMatchObject([
      { address: "digitalocean_droplet.master_a", arguments: ["user_data"] },
    ]);
  });
});

it("CDKTF declares the same variable, once for all clusters of a stack", () => {
  const stack = new TerraformStack(new App({ stackTraces: false }), "both");
  for (const name of ["a", "b"]) addGraph(new Construct(stack, name), graphWith(token, name), {}, name);
  const { variable, locals } = stack.toTerraform();
  expect(variable).toEqual(terraform.variable);
  expect(locals).toMatchObject(terraform.locals);
}, 30_000);

describe("Pulumi", () => {
  const program = () => register(new pulumi.ComponentResource("test:index:Parent", "parent"), graph, {}).outputs;

  it("deploys what Terraform does, and keeps secret all that holds a secret", async () => {
    const run = await runUnderMocks("dev", program);
    expect(deploymentOfPulumi(run)).toEqual(deploymentOfTerraform(terraform));
    const secret = run.registrations.filter(({ secretInputs }) => secretInputs.includes("userData"));
    expect(secret.map(({ type, name }) => `${type} ${name}`).sort()).toEqual([
      "digitalocean:index/droplet:Droplet master_a",
      "digitalocean:index/droplet:Droplet node_a",
      "openstack:compute/instance:Instance node_a",
    ]);
  }, 30_000);

  it("says how to set one that is missing", async () => {
    const missing = runUnderMocks("dev", () => ({ value: readSecret(new SecretInput("absent", "A token.")) }));
    await expect(missing).rejects.toThrow("Run pulumi config set --secret absent. A token.");
  });
});
