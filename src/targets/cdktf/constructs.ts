import { isDeepStrictEqual } from "node:util";
import {
  type IResolveContext,
  Lazy,
  ref,
  TerraformLocal,
  type TerraformMetaArguments,
  type TerraformProvider,
  type TerraformResourceLifecycle,
  TerraformStack,
  TerraformVariable,
  Token,
} from "cdktf";
import { Construct } from "constructs";
import { sortedSet } from "../../base/order.js";
import { type Component, type Graph, type GraphNode, providerFor } from "../../graph/graph.js";
import { type Address, Base64, Concat, type Deferred, Input, isList, Ref, type Text } from "../../graph/value.js";
import { type Dialect, printBlock } from "../terraform/arguments.js";
import { lifecycleOf } from "../terraform/lifecycle.js";
import { type Locals, lineByLine } from "../terraform/lines.js";
import { expressionOf, type Splice, snakeCase, spliceAddress, template } from "../terraform/template.js";
import { variableBlocks } from "../terraform/variables.js";
import { type Arguments, nodeSubject, providerSubject, type Transforms, transformed } from "../transform.js";
import { type Element, elementClass, providerClass } from "./classes.js";

export type Outputs = Readonly<Record<string, string | string[]>>;

export interface Added {
  readonly outputs: Outputs;
  /** Any text that refers to the graph's nodes, with tokens. */
  text(value: Text): string;
}

/**
 * Adds the providers, and a construct per component with its resources. Without an alias the providers are the stack's
 * default ones. The outputs are tokens, so other stacks can use them too. `given` are the caller's, by name.
 */
export function addGraph(
  scope: Construct,
  graph: Graph,
  transforms: Transforms,
  alias?: string,
  given: ReadonlyMap<string, TerraformProvider> = new Map(),
): Added {
  addVariables(TerraformStack.of(scope), graph);
  const providers = new Map(given);
  for (const provider of graph.providers.filter(({ name }) => !given.has(name))) {
    const subject = providerSubject(graph, provider);
    const { name, create } = providerClass(provider);
    const args = transformed(transforms, subject, printBlock(provider.args, { name, text: argumentText }));
    const id = provider === graph.providers[0] ? "Provider" : `Provider-${provider.name}`;
    providers.set(provider.name, create(scope, id, { alias, ...args }, subject));
  }

  const elements = new Map<Address, Element>();
  const elementAt = (address: Address): Element => {
    const element = elements.get(address);
    if (!element) throw new Error(`${address} is used before it is made.`);
    return element;
  };

  const addNode = (node: GraphNode): Element => {
    const subject = nodeSubject(node);
    const parent = componentIn(scope, node.component);
    const definition = providerFor(graph, node);
    const provider = providers.get(definition.name);
    const { name, create } = elementClass(definition, node);
    const dialect: Dialect = { name, text: argumentText };
    const args = withLocals(parent, node, dialect, transformed(transforms, subject, printBlock(node.args, dialect)));
    const asked: TerraformMetaArguments = args;
    const dependsOn = [...sortedSet(node.dependsOn).map(elementAt), ...(asked.dependsOn ?? [])];
    const config = {
      provider: provider?.alias === undefined ? undefined : provider,
      ...args,
      dependsOn: dependsOn.length > 0 ? dependsOn : undefined,
      lifecycle: withLifecycle(node, asked.lifecycle),
    };
    const element = create(parent, node.address, config, subject);
    // CDKTF's own IDs hash the construct's path; these are the terraform target's, so the state carries over.
    element.overrideLogicalId(node.name);
    if (node.importId !== undefined && "importFrom" in element) element.importFrom(node.importId, config.provider);
    return element;
  };
  for (const node of graph.nodes) elements.set(node.address, addNode(node));

  const token = (value: Deferred): string => {
    if (!(value instanceof Ref)) return spliceToken(value);
    if (value.steps.length > 0) return Token.asString(ref(expressionOf(value), TerraformStack.of(scope)));
    return elementAt(value.node).getStringAttribute(snakeCase(value.attribute));
  };
  const text = (value: Text): string => (isInBraces(value) ? resolvedApart(value, token) : template(value, token));
  const outputs = Object.entries(graph.outputs).map(([name, { value }]) => [
    name,
    isList(value) ? value.map(text) : text(value),
  ]);
  return { outputs: Object.fromEntries(outputs), text };
}

/** A variable belongs to the whole stack, so its clusters share one of the same name. */
function addVariables(stack: TerraformStack, graph: Graph): void {
  for (const [name, block] of Object.entries(variableBlocks(graph) ?? {})) {
    if (stack.node.tryFindChild(`variable.${name}`)) continue;
    const variable = new TerraformVariable(stack, `variable.${name}`, {});
    variable.overrideLogicalId(name);
    for (const [argument, value] of Object.entries(block)) variable.addOverride(argument, value);
  }
}

/** A transform adds to a node's lifecycle, and takes nothing from it. */
function withLifecycle(node: GraphNode, asked?: TerraformResourceLifecycle): TerraformResourceLifecycle | undefined {
  const own = lifecycleOf(node);
  if (!own) return asked;
  const { ignoreChanges: more, replaceTriggeredBy: triggers } = asked ?? {};
  return {
    ...asked,
    ...own,
    ...(more && { ignoreChanges: more === "all" ? more : [...(own.ignoreChanges ?? []), ...more] }),
    ...(triggers && { replaceTriggeredBy: [...(own.replaceTriggeredBy ?? []), ...triggers] }),
  };
}

/** A transform sees whole texts, so only the arguments that it left alone are then laid out line by line. */
function withLocals(scope: Construct, node: GraphNode, dialect: Dialect, args: Arguments): Arguments {
  const original = printBlock(node.args, dialect);
  const untouched = Object.entries(node.args).filter(([argument]) => {
    const name = dialect.name(argument, [snakeCase(argument)]);
    return isDeepStrictEqual(args[name], original[name]);
  });
  const locals: Locals = new Map();
  const laidOut = printBlock(Object.fromEntries(untouched), lineByLine(dialect, node.address, locals));
  for (const [name, lines] of locals) new TerraformLocal(scope, `local.${name}`, lines).overrideLogicalId(name);
  return { ...args, ...laidOut };
}

function componentIn(scope: Construct, { kind, name }: Component): Construct {
  const id = name === undefined ? kind : `${kind}-${name}`;
  return scope.node.tryFindChild(id) ?? new Construct(scope, id);
}

function argumentText(text: Text): string {
  return hasInput(text) ? resolvedApart(text, spliceToken) : template(text);
}

function spliceToken(value: Deferred): string {
  return value instanceof Input ? `${value.value}` : spliceAddress(value);
}

/** CDKTF guesses from the braces around a token how to print it, so each token is resolved on its own. */
function resolvedApart(text: Text, token: Splice): string {
  const tokens = new Map<Deferred, string>();
  const produce = (context: IResolveContext): string =>
    template(text, (value) => {
      // A reference to another stack is prepared in one pass and printed in the next, so it must be the same token.
      if (!tokens.has(value)) tokens.set(value, token(value));
      return `${context.resolve(tokens.get(value))}`;
    });
  return Lazy.stringValue({ produce });
}

function isInBraces(text: Text): boolean {
  return text instanceof Concat && text.parts.some((part) => typeof part === "string" && /[{}]/.test(part));
}

function hasInput(text: Text): boolean {
  if (text instanceof Concat) return text.parts.some(hasInput);
  return text instanceof Base64 ? hasInput(text.text) : text instanceof Input;
}
