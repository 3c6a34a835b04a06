// A graph with two providers, the second of which is made up and has no package for either engine.
import * as pulumi from "@pulumi/pulumi";
import { App, TerraformStack } from "cdktf";
import { describe, expect, it } from "vitest";
import { GraphStack } from "../../src/components/stack.js";
import type { Described, Provider } from "../../src/graph/provider.js";
import { type Block, concat, Dictionary, Input } from "../../src/graph/value.js";
import { bindIds } from "../../src/library/ids.js";
import { aws } from "../../src/providers/aws/provider.js";
import { addGraph } from "../../src/targets/cdktf/constructs.js";
import { fillStack } from "../../src/targets/cdktf/stack.js";
import { register } from "../../src/targets/pulumi/resources.js";
import { renderTerraform } from "../../src/targets/terraform/render.js";
import { checkTransforms } from "../../src/targets/transform.js";
import { deploymentOfTerraform } from "./support/deployment.js";
import { graphOf, node } from "./support/graphs.js";
import { deploymentOfPulumi, runUnderMocks } from "./support/mocks.js";

const acme: Provider = {
  name: "acme",
  source: "example/acme",
  version: "~> 1.0",
  schema: { provider: {}, acme_dns_record: {}, "data.acme_zone": {} },
  cdktfPackage: null,
  pulumiPackage: null,
  idArguments: /^parent$/,
  jsonArguments: [],
  location: { region: { argument: "home_region", lookup: "acme_session", attribute: "region" } },
  args: { homeRegion: "north", mirrors: ["a", "b"] },
};

type Types = Record<string, Described<Block>>;
const stack = new GraphStack<Types, Types>("a.example.com");
const api = stack.component("Api");
stack.addProvider(acme);
const address = api.resource("aws_eip", ["api"], { domain: "vpc" });
const zone = api.lookup("acme_zone", [], { parent: "zone-root" });
const record = api.resource(
  "acme_dns_record",
  ["api"],
  {
    zoneId: zone.ref("zoneId"),
    answer: [{ ipAddress: address.ref("publicIp"), weight: 1 }],
    labels: new Dictionary({ camelKey: "${kept}" }),
    note: concat("first\n", address.ref("id"), "\nlast"),
    healthCheck: {},
  },
  { protect: true, dependsOn: [address], ignoreChanges: ["healthCheck"] },
);
api.resource("aws_eip", ["next"], { tags: new Dictionary({ Name: record.ref("fullName") }) });
stack.output("host", "The record's name.", record.ref("fullName"));
const graph = stack.graph({ ...aws, args: { region: "eu-west-1" } }, null);

const terraform = JSON.parse(renderTerraform(graph));
const newStack = () => new TerraformStack(new App({ stackTraces: false }), "a");
const synth = (made: TerraformStack) =>
  JSON.parse(JSON.stringify(made.toTerraform()), (key, value) => (key === "//" ? undefined : value));

describe("Terraform", () => {
  it("requires and configures each provider", () => {
    expect(terraform.terraform.required_providers).toEqual({
      acme: { source: "example/acme", version: "~> 1.0" },
      aws: { source: aws.source, version: aws.version },
    });
    expect(terraform.provider).toEqual({
      acme: [{ home_region: "north", mirrors: ["a", "b"] }],
      aws: [{ region: "eu-west-1" }],
    });
  });

  it("as a module requires each, configures none, and checks each", () => {
    const module = JSON.parse(renderTerraform(graph, "module"));
    const condition = (lookup: string) => module.data[lookup].provider_check.lifecycle.postcondition[0].condition;
    expect([module.terraform.required_providers, module.provider]).toEqual([
      terraform.terraform.required_providers,
      undefined,
    ]);
    expect(["aws_region", "acme_session"].map(condition)).toEqual([
      '${self.region == "eu-west-1"}',
      '${self.region == "north"}',
    ]);
  });
});

describe("CDKTF", () => {
  it("equals the terraform target", () => {
    const made = newStack();
    fillStack(made, graph, {});
    const actual = synth(made);
    // CDKTF always names a backend.
    delete actual.terraform.backend;
    expect(actual).toEqual({ ...terraform, "//": undefined });
  }, 30_000);

  it("refuses to write HCL for a provider without a package, where it would write empty blocks", () => {
    const made = newStack();
    fillStack(made, graph, {});
    expect(() => made.toHclTerraform()).toThrow("CDKTF cannot write acme");
  }, 30_000);

  it("gives each resource its own provider's alias, and each provider its own transform", () => {
    const transforms = {
      provider: (args: object) => ({ ...args, profile: "prod" }),
      "provider.acme": (args: object) => ({ ...args, home_region: "south" }),
    };
    const made = newStack();
    addGraph(made, graph, transforms, "mine");
    const { provider, resource, data, terraform: settings } = synth(made);
    expect(checkTransforms(transforms, graph)).toEqual([]);
    expect(settings.required_providers.acme).toEqual({ source: "example/acme", version: "~> 1.0" });
    expect(provider).toEqual({
      aws: [{ alias: "mine", region: "eu-west-1", profile: "prod" }],
      acme: [{ alias: "mine", home_region: "south", mirrors: ["a", "b"] }],
    });
    const aliases = [resource.aws_eip, resource.acme_dns_record, data.acme_zone].flatMap(Object.values);
    expect(aliases.map((body) => body.provider)).toEqual(["aws.mine", "aws.mine", "acme.mine", "acme.mine"]);
  }, 30_000);
});

it("Pulumi deploys what the terraform target does, each resource through its own provider", async () => {
  const program = () => register(new pulumi.ComponentResource("test:index:Parent", "parent"), graph, {}).outputs;
  const run = await runUnderMocks("dev", program, {
    "acme:index/dnsRecord:DnsRecord": { type: "acme_dns_record", attributes: ["id", "fullName"] },
    "acme:index/getZone:getZone": { type: "data.acme_zone", attributes: ["zoneId"] },
  });
  expect(deploymentOfPulumi(run)).toEqual(deploymentOfTerraform(terraform));
  const used = [...run.registrations, ...run.calls].flatMap(({ provider }) => provider?.match(/providers:\w+/) ?? []);
  expect(used.sort()).toEqual(["providers:acme", "providers:acme", "providers:aws", "providers:aws"]);
}, 30_000);

it("each provider says which of its own arguments take an ID", () => {
  const nodes = [node("acme_dns_record.a", { parent: "p", vpcId: "q" }), node("aws_subnet.a", { vpcId: "r" })];
  const both = graphOf(nodes, { providers: graph.providers });
  expect(bindIds(both, { p: "one", r: "two" }).nodes.map(({ args }) => args)).toEqual([
    { parent: new Input("one"), vpcId: "q" },
    { vpcId: new Input("two") },
  ]);
  expect(() => bindIds(both, { q: "three" })).toThrow("uses no ID q");
});
