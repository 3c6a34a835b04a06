// The only build of DigitalOcean's provider that the tests can have is from 2020. It judges what it already knew.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { digitalocean } from "../../src/providers/digitalocean/provider.js";
import { renderHcl } from "../../src/targets/hcl/render.js";
import { graphOf } from "../targets/support/graphs.js";
import { run } from "./support/command.js";
import { Terraform } from "./support/terraform.js";
import { toolFolder } from "./support/tools.js";
import { repository, scratchFolder } from "./support/workspace.js";

const mirror = toolFolder("KEELSON_E2E_OLD_DIGITALOCEAN");

/** What the examples use and 1.20.0 lacks. Only test/targets/declared-types.test.ts checks these. */
const TOO_NEW = [
  "digitalocean_loadbalancer.firewall",
  "digitalocean_loadbalancer.network",
  "digitalocean_loadbalancer.size_unit",
  "digitalocean_loadbalancer.type",
  "digitalocean_spaces_key",
];
/** The source of 2.71.0 allows this value. */
const HTTPS_CHECK = "expected healthcheck.0.protocol to be one of [http tcp], got https";

const examples = readdirSync(join(repository, "out/terraform"))
  .map((name) => JSON.parse(readFileSync(join(repository, "out/terraform", name, "main.tf.json"), "utf8")))
  .filter(({ provider }) => provider?.digitalocean);

function withOldProvider(document: object, syntax = "JSON"): Terraform {
  const folder = scratchFolder("digitalocean");
  const terraform = { required_providers: { digitalocean: { source: digitalocean.source, version: "1.20.0" } } };
  const files =
    syntax === "HCL"
      ? renderHcl({ ...document, terraform }, graphOf([], { providers: [{ ...digitalocean, args: {} }] }))
      : [["main.tf.json", JSON.stringify({ ...document, terraform }, null, 2)]];
  for (const [path, text] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return new Terraform(folder, { TF_CLI_ARGS_init: `-plugin-dir=${mirror}` });
}

describe.skipIf(!mirror)("DigitalOcean's provider 1.20.0", () => {
  const lacking = new Set<string>();
  let documents: object[];

  function known(body, block, path: string) {
    if (Array.isArray(body)) return body.map((each) => known(each, block, path));
    const members = Object.entries(body).flatMap(([name, value]) => {
      const inner = block.block_types?.[name]?.block;
      if (inner) return [[name, known(value, inner, `${path}.${name}`)]];
      if (block.attributes?.[name] || /^(count|depends_on|lifecycle)$/.test(name)) return [[name, value]];
      lacking.add(`${path}.${name}`);
      return [];
    });
    return Object.fromEntries(members);
  }

  function knownTypes(section = {}, schemas, prefix: string) {
    const types = Object.entries(section).flatMap(([type, byName]) => {
      if (!schemas[type]) lacking.add(prefix + type);
      if (!schemas[type]) return [];
      const bodies = Object.entries(byName).map(([name, body]) => [name, known(body, schemas[type].block, type)]);
      return [[type, Object.fromEntries(bodies)]];
    });
    return types.length > 0 ? Object.fromEntries(types) : undefined;
  }

  beforeAll(async () => {
    const terraform = withOldProvider({});
    await terraform.init();
    const printed = await run("terraform", ["providers", "schema", "-json"], { cwd: terraform.folder });
    const [schema] = Object.values(JSON.parse(printed).provider_schemas);
    documents = examples.map(({ resource, data, ...rest }) => {
      const trimmed = {
        ...rest,
        resource: knownTypes(resource, schema.resource_schemas, ""),
        data: knownTypes(data, schema.data_source_schemas, "data."),
      };
      // A reference to a type that is gone becomes plain text.
      const reference = /\$\{((?:data\.)?\w+)\.[\w-]+\.\w+\}/g;
      return JSON.parse(
        JSON.stringify(trimmed).replace(reference, (whole, type) => (lacking.has(type) ? type : whole)),
      );
    });
  });

  test("lacks only what is listed", () => {
    expect([...lacking].sort()).toEqual(TOO_NEW);
  });

  test.each(["JSON", "HCL"])("validates the rest of each example's %s, but for its health check", async (syntax) => {
    expect(documents).not.toEqual([]);
    for (const document of documents) {
      expect(await withOldProvider(document, syntax).diagnostics()).toMatchObject([{ summary: HTTPS_CHECK }]);
    }
  });

  test("would refuse a value that DigitalOcean does not allow", async () => {
    const broken = JSON.stringify(documents[0]).replace('"entry_protocol":"tcp"', '"entry_protocol":"sctp"');
    expect(JSON.stringify(await withOldProvider(JSON.parse(broken)).diagnostics())).toContain("sctp");
  });
});

test.each(["terraform", "tofu"] as const)(
  "%s takes a token, and refuses one that would break user data",
  async (program) => {
    const folder = scratchFolder("token");
    writeFileSync(join(folder, "main.tf.json"), JSON.stringify({ variable: examples[0].variable }));
    const plan = (token: string) =>
      new Terraform(folder, { TF_VAR_digitalocean_cluster_token: token }, program).attempt("plan");

    expect((await plan("dop_v1_0a1b")).status).toBe(0);
    for (const token of ["", "dop_v1_0a1b\n", '"dop_v1_0a1b"']) {
      const { stderr } = await plan(token);
      expect(stderr).toContain("The value is empty");
      expect(stderr).not.toContain("0a1b");
    }
  },
);
