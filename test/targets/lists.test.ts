// References that lead into an attribute which is a list, in every engine.
import * as pulumi from "@pulumi/pulumi";
import { App, TerraformStack } from "cdktf";
import { expect, it } from "vitest";
import { concat, Ref } from "../../src/graph/value.js";
import { providers } from "../../src/providers/index.js";
import { openstack } from "../../src/providers/openstack/provider.js";
import { readConfiguration } from "../../src/review/plan/configuration.js";
import { predictChanges } from "../../src/review/plan/predict.js";
import { fillStack } from "../../src/targets/cdktf/stack.js";
import { renderHcl } from "../../src/targets/hcl/render.js";
import { readHcl } from "../../src/targets/hcl/to-json.js";
import { register } from "../../src/targets/pulumi/resources.js";
import { renderTerraform, terraformDocument } from "../../src/targets/terraform/render.js";
import { deploymentOfTerraform } from "./support/deployment.js";
import { graphOf, node } from "./support/graphs.js";
import { deploymentOfPulumi, runUnderMocks } from "./support/mocks.js";

const [PORT, SCOPE] = ["openstack_networking_port_v2.api_a", "data.openstack_identity_auth_scope_v3.own_a"];
const OBJECT = "openstack_objectstorage_object_v1.addresses_a";

function graphWith({ networkId = "one", visibility = "public" } = {}) {
  const address = new Ref(PORT, "allFixedIps").first();
  const endpoints = new Ref(SCOPE, "serviceCatalog").first({ type: "identity" }).get("endpoints");
  const url = endpoints.first({ interface: visibility }).get("url");
  const content = concat('ADDRESS="', address, '"\nURL="', url, '"\n');
  return graphOf([node(SCOPE, { name: "own" }), node(PORT, { networkId }), node(OBJECT, { name: "a", content })], {
    providers: [{ ...openstack, args: { region: "north" } }],
    outputs: {
      address: { description: "An address.", value: concat("https://", address) },
      url: { description: "A URL.", value: url },
    },
  });
}

const graph = graphWith();
const terraform = JSON.parse(renderTerraform(graph));

it("Terraform indexes the list, or filters it first", () => {
  const service = `[for item in ${SCOPE}.service_catalog : item if item.type == "identity"][0]`;
  expect([terraform.output.address.value, terraform.output.url.value]).toEqual([
    `https://\${${PORT}.all_fixed_ips[0]}`,
    `\${[for item in ${service}.endpoints : item if item.interface == "public"][0].url}`,
  ]);
});

it("HCL reads back the same", () => {
  const files = renderHcl(terraformDocument(graph, "root"), graph);
  const declarations = new Map([...files].filter(([name]) => name.endsWith(".tf")));
  expect(readHcl(declarations, (path) => files.get(path), providers)).toBe(renderTerraform(graph));
});

it("CDKTF equals the terraform target", () => {
  const stack = new TerraformStack(new App({ stackTraces: false }), "a");
  fillStack(stack, graph, {});
  const { locals, output } = terraform;
  expect(stack.toTerraform()).toMatchObject({ locals, output });
}, 30_000);

it("Pulumi finds the same items, under its own names", async () => {
  const program = () => register(new pulumi.ComponentResource("test:index:Parent", "parent"), graph, {}).outputs;
  expect(deploymentOfPulumi(await runUnderMocks("dev", program))).toEqual(deploymentOfTerraform(terraform));
}, 30_000);

it("a review sees that the value changes with its resource, or with the way to it", () => {
  const changed = (edit: object) =>
    predictChanges(readConfiguration(renderTerraform(graph)), readConfiguration(renderTerraform(graphWith(edit)))).map(
      ({ address }) => address,
    );
  expect(changed({})).toEqual([]);
  expect(changed({ networkId: "two" })).toEqual([PORT, OBJECT]);
  expect(changed({ visibility: "internal" })).toEqual([OBJECT]);
});
