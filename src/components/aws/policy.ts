import { type JsonWithExpressions, jsonText } from "../../graph/json.js";
import type { Text } from "../../graph/value.js";

export type Statement = {
  readonly Sid: string;
  readonly Effect: "Allow" | "Deny";
  readonly Principal?: "*" | { readonly Service: string } | { readonly Federated: Text };
  readonly Action: readonly string[];
  readonly Resource?: readonly Text[];
  readonly Condition?: Readonly<Record<string, Readonly<Record<string, Text | readonly Text[]>>>>;
};

export function policyDocument(statements: readonly JsonWithExpressions[]): Text {
  return jsonText({ Version: "2012-10-17", Statement: statements });
}

export function allow(
  Sid: string,
  Action: readonly string[],
  Resource: readonly Text[],
  Condition?: Statement["Condition"],
): Statement {
  return { Sid, Effect: "Allow", Action, Resource, Condition };
}
