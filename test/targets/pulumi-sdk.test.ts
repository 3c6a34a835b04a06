// Pulumi's constructors drop what they do not know, and its mocks accept anything, so the SDK's declarations judge.
import { describe, expect, it } from "vitest";
import { pulumiDeclaration } from "../../scripts/schemas/declarations.mjs";
import { type Graph, providerFor, qualifiedType, schemaOf } from "../../src/graph/graph.js";
import type { Provider } from "../../src/graph/provider.js";
import { Ref, SecretInput } from "../../src/graph/value.js";
import { pulumiArguments } from "../../src/targets/pulumi/arguments.js";
import { compiled } from "../support/clusters.js";
import { examples } from "./support/examples.js";
import { graphOf, node } from "./support/graphs.js";
import { misfits } from "./support/misfits.js";

const declarationOf = (provider: Provider, key: string) =>
  pulumiDeclaration(provider.pulumiPackage, schemaOf(provider, key).pulumiExport);

function misfitsOfGraph(graph: Graph): string[] {
  const undeclared: string[] = [];
  // A reference stands in as a plain value of the attribute's declared type.
  const sample = (value: Ref | SecretInput) => {
    if (value instanceof SecretInput) return "" as never;
    const { node: address, attribute } = value;
    const target = node(address, {});
    const kind = declarationOf(providerFor(graph, target), qualifiedType(target)).attributes.get(attribute)?.shape.kind;
    if (kind !== "string" && kind !== "number") undeclared.push(`${address}.${attribute}: no such text or number`);
    return (kind === "number" ? 1 : "") as never;
  };
  const found = [
    ...graph.providers.map((provider) => [provider, "provider", provider.args] as const),
    ...graph.nodes.map((each) => [providerFor(graph, each), qualifiedType(each), each.args] as const),
  ].flatMap(([provider, key, args]) =>
    misfits(pulumiArguments(args, schemaOf(provider, key), sample), declarationOf(provider, key).args, key),
  );
  return [...found, ...undeclared];
}

describe("the arguments that Pulumi gets", () => {
  // The others' SDK is for Python, and test/e2e/pulumi-standalone.test.ts holds them to it.
  it.each(examples.filter(({ graph }) => graph.providers.every(({ pulumiPackage }) => pulumiPackage)))(
    "fit the SDK for $name",
    ({ graph }) => {
      expect(misfitsOfGraph(graph)).toEqual([]);
    },
  );

  it("are found out when they do not", () => {
    const graph = graphOf([
      node("aws_vpc.a", { cidr: "10.0.0.0/8", enableDnsSupport: "yes" }),
      node("aws_launch_template.a", { blockDeviceMappings: [{ ebs: { size: 1 } }], monitoring: [{ enabled: true }] }),
      node("aws_subnet.a", { cidrBlock: new Ref("aws_launch_template.a", "latestVersion") }),
      node("aws_eip.a", { address: new Ref("data.aws_ami.a", "address") }),
    ]);
    expect(misfitsOfGraph(graph)).toEqual([
      "aws_vpc.cidr: dropped",
      "aws_vpc.enableDnsSupport: string for boolean",
      "aws_launch_template.blockDeviceMappings.ebs.size: dropped",
      "aws_launch_template.monitoring: list for block",
      "aws_subnet.cidrBlock: number for string",
      "aws_subnet.vpcId: missing",
      "data.aws_ami.a.address: no such text or number",
    ]);
  });
});

it("knows the arguments of a grant on a secret", () => {
  const { graph } = compiled(({ spec }) => (spec.keelson.registryCredentials = "projects/vault/secrets/registry"), {
    zones: ["us-east1-b"],
    project: "demo-project",
  });
  const nodes = graph.nodes.filter(({ type }) => type === "google_secret_manager_secret_iam_member");
  expect(nodes).toHaveLength(2);
  expect(misfitsOfGraph({ ...graph, nodes })).toEqual([]);
});
