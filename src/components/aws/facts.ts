import type { JsonWithExpressions } from "../../graph/json.js";
import type { Group, Labels, Role, ServiceAccount, Topology } from "../../model/topology.js";

export type AwsTopology = Topology<AwsFacts, AwsGroupFacts>;
export type AwsGroup = Group<AwsGroupFacts>;

export interface AwsFacts {
  readonly partition: Partition;
  readonly accountId: string | null;
  readonly assumeRole: AssumeRole | null;
  readonly permissionsBoundary: string | null;
  readonly containerRegistry: boolean;
  /** Never for a VPC that already exists, whose default group others may use. */
  readonly emptyDefaultSecurityGroup: boolean;
  readonly policies: Readonly<Record<Role, ExtraPolicies>>;
  /** Left out unless the cluster has workload identity. */
  readonly serviceAccounts?: ServiceAccountRoles;
  readonly sessionManager?: true;
}

export interface ServiceAccountRoles {
  /** Those of the OIDC provider. Null if that is the user's own. */
  readonly audiences: readonly string[] | null;
  readonly policies: readonly (ServiceAccount & ExtraPolicies)[];
}

export interface Partition {
  readonly name: string;
  /** The domain of its endpoints. */
  readonly domain: string;
  /** The service principal that an instance role must trust. */
  readonly ec2Principal: string;
}

export interface AssumeRole {
  readonly roleArn: string;
  readonly externalId: string | null;
  readonly sessionName: string | null;
}

export interface ExtraPolicies {
  readonly statements: readonly JsonWithExpressions[];
  readonly managed: readonly string[];
}

export interface AwsGroupFacts {
  readonly image: ImageSource;
  /** An existing profile's ARN, or null for the role's own. */
  readonly instanceProfile: string | null;
  readonly securityGroupOverride: string | null;
  readonly additionalSecurityGroups: readonly string[];
  readonly classicBalancers: readonly string[];
  readonly targetGroups: readonly string[];
  readonly purchase: Purchase;
  readonly capacityRebalance: boolean;
  readonly tenancy: string | null;
  readonly metadata: { readonly tokens: "required" | "optional"; readonly hopLimit: number };
  readonly detailedMonitoring: boolean;
  /** Null keeps the instance type's default. */
  readonly cpuCredits: string | null;
  readonly ebsOptimized: boolean | null;
  readonly suspendedProcesses: readonly string[];
  readonly scaleInProtection: boolean;
  readonly maxLifetimeSeconds?: number;
  /** Tags from which the cluster autoscaler learns a group's labels and taints when it scales from zero. */
  readonly autoscalerHints: Labels;
}

export type ImageSource =
  { readonly id: string } | { readonly owner: string; readonly name: string } | { readonly parameter: string };

/** A null `maxPrice` means the On-Demand price. */
export type Purchase =
  { readonly kind: "on-demand" } | { readonly kind: "spot"; readonly maxPrice: string | null } | MixedPurchase;

export interface MixedPurchase {
  readonly kind: "mixed";
  /** In order of preference. */
  readonly machineTypes: readonly string[];
  /** It takes the place of `machineTypes`, which is then only an example. */
  readonly requirements?: InstanceRequirements;
  readonly onDemandStrategy: string;
  readonly onDemandBase: number;
  readonly onDemandPercent: number;
  readonly spotStrategy: string;
  readonly spotPools: number | null;
  readonly maxPrice: string | null;
}

export interface InstanceRequirements {
  readonly vcpu: { readonly min: number; readonly max: number | null };
  readonly memoryMiB: { readonly min: number; readonly max: number | null };
  /** Patterns with `*`. */
  readonly excluded: readonly string[];
}
