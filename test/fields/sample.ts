import type { CLUSTERS } from "./clusters.js";

export interface Sample {
  /** The first two that are valid are used. Default: some of the field's type. */
  values?: readonly unknown[];
  on?: keyof typeof CLUSTERS;
  /** Other fields, as `assign` takes them. */
  given?: object;
  /** Other fields that must follow the value. */
  along?: (value: never) => object;
}

export const ACCOUNT = "111122223333";
export const two = (text: string): string[] => [text.replaceAll("#", "1"), text.replaceAll("#", "2")];
export const arn = (service: string, resource: string): string[] =>
  two(`arn:aws:${service}:${service === "iam" ? "" : "eu-west-1"}:${ACCOUNT}:${resource}`);
export const lists = (values: readonly unknown[]): unknown[] => values.map((value) => [value]);
export const maps = (key: string, ...values: unknown[]): object[] => values.map((value) => ({ [key]: value }));
