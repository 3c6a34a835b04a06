import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseAllDocuments, stringify } from "yaml";
import { Problems } from "../../src/base/problems.js";
import { buildGraph, resolveDocuments, terraformOf } from "../../src/compile.js";
import { parseDocuments } from "../../src/manifest/parse.js";
import { diff } from "../review/diff-support.js";
import { enter } from "../support/cli.js";

const asYaml = (documents) => documents.map((document) => stringify(document)).join("---\n");

export function resolve(documents, problems = new Problems()) {
  const [topology] = resolveDocuments(parseDocuments(asYaml(documents), "example.yaml", problems), problems);
  problems.throwIfFailed();
  return topology;
}

export const examples = [join(import.meta.dirname, "../../stacks"), join(import.meta.dirname, "nimbus")]
  .flatMap((folder) => readdirSync(folder).flatMap((file) => (file.endsWith(".yaml") ? join(folder, file) : [])))
  .map((file) => {
    const documents = parseAllDocuments(readFileSync(file, "utf8")).map((document) => document.toJS());
    const topology = resolve(documents);
    return { name: topology.name, documents, topology, terraform: terraformOf(topology), graph: buildGraph(topology) };
  });
export const selfManaged = examples.filter(({ topology }) => topology.kind === "self-managed");

export const dangersIn = ({ findings }) =>
  findings.filter(({ severity }) => severity === "danger").map(({ rule, subject }) => `${rule}:${subject}`);

/** `edit` gets the Cluster's spec and all documents. */
export function edited(documents, edit) {
  const copy = structuredClone(documents);
  edit(copy.find(({ kind }) => kind === "Cluster").spec, copy);
  return copy;
}

export async function reviewOf(documents, edit) {
  enter({ "old.yaml": asYaml(documents), "new.yaml": asYaml(edited(documents, edit)) });
  const { code, clusters } = await diff("old.yaml", "new.yaml");
  return { code, ...clusters[0] };
}
