// The program of Pulumi.yaml: deploys the cluster in stacks/ that has the stack's name.
import { join } from "node:path";
import * as pulumi from "@pulumi/pulumi";
import { formatProblem, InputError, Place } from "../base/problems.js";
import { chooseFrom } from "../base/suggest.js";
import { Cluster } from "../library/pulumi.js";
import { withoutStack } from "../targets/pulumi/apply.js";
import { loadTopologies } from "../workspace/load.js";

/** Pulumi calls a default export, and makes the stack's outputs of its result. */
export default function program(): Cluster["outputs"] {
  try {
    return deploy(pulumi.getStack());
  } catch (error) {
    // Pulumi prints a RunError without a stack trace, but colours that trace all the same.
    throw error instanceof InputError ? withoutStack(new pulumi.RunError(error.message)) : error;
  }
}

function deploy(stack: string): Cluster["outputs"] {
  // The working directory is this file's, not the project's.
  const { topologies, warnings } = loadTopologies([join(pulumi.getRootDirectory(), "stacks")]);
  const topology = topologies.find(({ name }) => name === stack);
  if (!topology) {
    const names = topologies.map(({ name }) => name);
    const remedy = `Name the stack after its cluster: pulumi stack select --create NAME. ${chooseFrom(stack, names)}`;
    throw InputError.at(Place.ofOption("--stack"), `stacks/ has no cluster named ${stack}`, remedy);
  }
  for (const warning of warnings) void pulumi.log.warn(formatProblem(warning));
  return new Cluster(stack, { topology }).outputs;
}
