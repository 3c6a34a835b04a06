import type { Handle } from "../../../graph/builder.js";
import type { Text } from "../../../graph/value.js";
import type { AddonDefinition, AddonInput } from "../../../model/addons/definition.js";
import type { Labels, Role } from "../../../model/topology.js";
import type { Statement } from "../policy.js";
import type { Stack } from "../resources/stack.js";

/** `Facts` is what `facts` gives, or else the add-on's settings. */
export type AwsAddon<Settings = unknown, Facts = Partial<Settings>> = AddonDefinition<
  IamPermissions<Facts>,
  Settings
> & {
  facts?(input: AddonInput<Settings>): Facts;
  /** Adds what it needs in the account, and returns that. */
  resources?(stack: Stack, facts: Facts, scalingGroups: ReadonlyMap<string, Text>): Handle[];
  /** For the nodes' Auto Scaling groups. */
  nodeTags?(facts: Facts): Labels;
};

export interface IamPermissions<Facts = unknown> {
  /** In kube-system. With useServiceAccountExternalPermissions, its own role gets the statements. */
  readonly serviceAccount: string;
  /** Otherwise the roles of these instances do, from which the add-on then calls AWS. */
  readonly roles: readonly Role[];
  /** They would not fit among the masters' inline policies, so there they are a managed policy. */
  readonly isLarge?: true;
  statements(scope: PolicyScope, facts: Facts): Statement[];
}

/** What narrows an add-on's documented IAM policy to one cluster. */
export interface PolicyScope {
  readonly cluster: string;
  readonly region: string;
  readonly partition: string;
  /** The key of the tag on the cluster's resources. */
  readonly tag: string;
  /** Pods are reached through the VPC's route table. */
  readonly hasRoutes: boolean;
  /** Some group picks its instance types by their attributes. */
  readonly hasRequirements: boolean;
  /** ARNs that match the region's EC2 resources of these types. */
  ec2(...resourceTypes: string[]): string[];
  /** The ARN of a resource in the region, in any account. */
  arn(service: string, resource: string): string;
  /** An ARN that matches the region's KMS keys. */
  readonly kmsKeys: string;
  /** By a name in `model/addons/deploy-values.ts`. */
  deployed(name: string): Text;
}

/** The names are separated by white space. */
export function actions(service: string, names: string): string[] {
  return names.split(/\s+/).map((name) => `${service}:${name}`);
}

export const ec2Actions = (names: string): string[] => actions("ec2", names);
export const elbActions = (names: string): string[] => actions("elasticloadbalancing", names);

export function stringEquals(pairs: Record<string, string | string[]>): Statement["Condition"] {
  return { StringEquals: pairs };
}
