import { shortened } from "../../base/hash.js";
import { groupBy, sortedBy } from "../../base/order.js";
import { isRecord } from "../../base/record.js";
import { identifierPart } from "../../graph/builder.js";
import type { Component, Graph } from "../../graph/graph.js";
import type { TerraformDocument } from "../terraform/render.js";
import { snakeCase } from "../terraform/template.js";
import { blocksOf } from "./from-json.js";
import { Position } from "./language.js";
import { LISTING, OLDEST_TERRAFORM, printListing, VERSIONS_FILE } from "./layout.js";
import { printBlocks } from "./print.js";
import type { Block } from "./syntax.js";
import { textFiles } from "./text-files.js";

/** For blocks that belong to no component. Any others of those are guards. */
const FILES: Readonly<Record<string, string>> = {
  terraform: VERSIONS_FILE,
  provider: "providers.tf",
  variable: "variables.tf",
  locals: "locals.tf",
  import: "imports.tf",
  output: "outputs.tf",
};
const GUARDS = "guards.tf";
const ABOUT_GUARDS = "# These blocks create nothing. They stop a plan that has the wrong state, store or provider.\n";

/**
 * The files of a Terraform document in native syntax, by their paths in the cluster's folder. All that they declare
 * comes from the document. The graph that it was made from says only which file a block goes in, and in what order.
 */
export function renderHcl(document: TerraformDocument, graph: Graph): Map<string, string> {
  const { "//": comment, terraform, locals, ...others } = document;
  const { files, replacements, otherLocals } = textFiles(
    [others.data, others.resource],
    isRecord(locals) ? locals : {},
  );
  const sections = {
    terraform: { required_version: OLDEST_TERRAFORM, ...(isRecord(terraform) && terraform) },
    locals: Object.keys(otherLocals).length > 0 ? otherLocals : undefined,
    ...others,
  };
  const top = Position.top(graph.providers);
  const blocks = Object.entries(sections).flatMap(([name, section]) =>
    section === undefined ? [] : blocksOf(name, section, top, replacements),
  );

  const places = new Map(graph.nodes.map(({ address, component }, index) => [address, { component, index }]));
  const placeOf = ({ name, labels }: Block) =>
    places.get([...(name === "resource" ? [] : [name]), ...labels].join("."));
  const inOrder = blocks.sort((a, b) => (placeOf(a)?.index ?? -1) - (placeOf(b)?.index ?? -1));
  const byFile = groupBy(inOrder, (block) => {
    const place = placeOf(block);
    return place ? fileOf(place.component) : (FILES[block.name] ?? GUARDS);
  });

  const all = new Map(files);
  if (files.size > 0) all.set(LISTING, printListing(files.keys()));
  for (const [name, own] of byFile) {
    all.set(name, `# ${comment}\n${name === GUARDS ? ABOUT_GUARDS : ""}\n${printBlocks(own.map(explained))}`);
  }
  // UTF-8 has no half of a surrogate pair. Terraform replaces one in JSON in the same way.
  return new Map(sortedBy(all, ([name]) => name).map(([name, text]) => [name, text.replace(/\p{Cs}/gu, "\uFFFD")]));
}

/** It has no underscore, so Terraform never takes it for an override file. */
function fileOf({ kind, name }: Component): string {
  const stem = snakeCase(kind).slice(1).replaceAll("_", "-");
  return `${name === undefined ? stem : `${stem}-${shortened(identifierPart(name).toLowerCase(), 100)}`}.tf`;
}

/** TFLint takes a look-up that only checks a condition for an unused one. */
function explained(block: Block): Block {
  if (block.name !== "data" || !block.body.some(({ name }) => name === "lifecycle")) return block;
  const comment = [block.comment ?? [], "tflint-ignore: terraform_unused_declarations"].flat().join("\n");
  return { ...block, comment };
}
