import type { RuleNotes } from "../manifest/acknowledge.js";
import type { Json, JsonObject } from "./values.js";

/** What a review must know of a provider. */
export interface ProviderReview {
  /** By Terraform type. A change to a type that has no entry is reported as not compared. */
  readonly resources: Readonly<Record<string, ResourceSpec>>;
  /** Whether its holder can give itself any other permission. */
  escalates(grant: Grant): boolean;
  /** Whether machines that hold it let administrators open a shell through the cloud, without SSH. */
  opensShell?(grant: Grant): boolean;
  /** Where the provider's block makes Terraform act. */
  target(block: JsonObject): Target;
  /** What reports call its grants. Default: IAM permissions. */
  readonly grantsName?: string;
  readonly ruleNotes?: RuleNotes;
}

export interface Target {
  /** The account or project. Undefined where the caller's credentials decide it. */
  readonly account: string | undefined;
  /** The identity that is assumed. Undefined for the caller's own. */
  readonly identity: string | undefined;
}

/** What a review must know of one resource type. */
export type ResourceSpec = Role &
  Access & {
    readonly plan: Rules;
    /** For a group or its template: why its machines may fail to launch or to stay up, each as a clause. */
    readonly launchObstacles?: (args: JsonObject, role: "master" | "node") => readonly string[];
    /** The role of those resources of the type that have another. */
    readonly roleByName?: (name: Name) => (Role & Pick<Access, "isMachineCredential">) | undefined;
  };

/** The parts of a resource's name before the cluster's, as its component gave them. */
export type Name = readonly string[];

/** What a resource is to its cluster. A review judges by this, and never by type. */
export type Role =
  /** Losing it costs nothing that a review reports. */
  | { readonly role: "none" }
  /** Named after its etcd cluster (`main` or `etcd-main`), then its member. */
  | { readonly role: "etcd-volume" }
  /** The bucket that holds the cluster's keys. */
  | { readonly role: "store" }
  /** Its ID names the cluster's keys in the store. */
  | { readonly role: "deployment-id" }
  /** The cloud verifies service accounts' tokens by it. */
  | { readonly role: "token-trust" }
  | { readonly role: "network" }
  /** Its name starts with the subnet's. */
  | { readonly role: "subnet" }
  /** The address by which etcd's members know a master. Its name starts with the group's. */
  | { readonly role: "master-address" }
  /** It holds the address at which clients reach the API. */
  | { readonly role: "api-address" }
  /** A standalone machine's public address, which outlives it. Its name starts with the group's. */
  | { readonly role: "machine-address" }
  /** The public address of outbound traffic. */
  | { readonly role: "nat-address" }
  | { readonly role: "nat-gateway" }
  /**
   * Deleting it terminates its machines. Its name starts with the group's. An edit of `machineArguments` reaches only
   * new machines.
   */
  | {
      readonly role: "machine-group";
      readonly machineArguments: readonly string[];
      /** For a group that picks each machine's subnet or type. */
      readonly choices?: (group: JsonObject, template: JsonObject) => Record<"subnets" | "machineTypes", string[]>;
    }
  /** Its name starts with the group's. Any edit makes running machines stale, except of `tagArguments`. */
  | { readonly role: "machine-template"; readonly tagArguments: readonly string[] }
  /** One standalone machine, named after its group and its ordinal. `template` reads the hash that it is stamped with. */
  | { readonly role: "machine"; readonly template: (args: JsonObject) => string | undefined }
  /** Its name is the pool's. */
  | { readonly role: "node-pool" }
  | ({ readonly role: "managed-cluster" | "firewall" } & Needs<"openings">)
  | ({ readonly role: "identity" } & Needs<"principal">)
  | ({ readonly role: "grant" } & Needs<"grants">)
  | ({ readonly role: "store-guard" } & Needs<"guards">);

/** How a resource bears on access. Some roles need one of these, and a resource of any role may have others. */
export interface Access {
  /** The address ranges that it lets in. */
  readonly openings?: (args: JsonObject) => readonly string[];
  /** What reports call the identity, such as `nodes`. */
  readonly principal?: (name: Name) => string;
  /** What it allows and denies, trust and bucket policies included. Null if a policy cannot be parsed. */
  readonly grants?: (args: JsonObject, context: GrantContext) => readonly Grant[] | null;
  /** Those of its settings that keep the store private, and are switched on. */
  readonly guards?: (args: JsonObject, context: GrantContext) => readonly string[];
  /** The ways in which pods can get its machines' cloud credentials, each as a clause. */
  readonly metadataExposures?: (args: JsonObject) => readonly string[];
  /** The IDs of the firewalls that it attaches and that Keelson does not manage. */
  readonly existingFirewalls?: (args: JsonObject) => readonly string[];
  /** Machines get its secret in their user data. It is named after its holder, such as `nodes`, and its generation. */
  readonly isMachineCredential?: boolean;
  /** The argument that caps an identity's permissions. */
  readonly boundaryArgument?: string;
}

type Needs<Member extends keyof Access> = Required<Pick<Access, Member>>;

export interface Grant {
  /** `Exempt` takes a principal out of a `Deny` that applies to everyone. */
  readonly effect: "Allow" | "Deny" | "Exempt";
  readonly principal: string;
  /** Whether the principal is as good as anyone, given the condition. */
  readonly isPublic: boolean;
  /** Patterns with `*` and `?`, as the resources are. */
  readonly actions: readonly string[];
  readonly resources: readonly string[];
  readonly condition: string | null;
}

export interface GrantContext {
  /** The name of the resource that is being read. */
  readonly name: Name;
  /** A value for people: a reference to an identity becomes its `principal`, and one to the store becomes `STORE`. */
  describe(value: Json | undefined): string;
  /** The arguments of the resource that a value refers to. */
  referenced(value: Json | undefined): JsonObject | undefined;
}

/**
 * How a provider plans one type, for the arguments that Keelson gives it. A path is names with dots and no indexes, as
 * in `node_config.machine_type`. A change to a path that no rule covers replaces the resource.
 */
export interface Rules {
  /** These change in place, and so does all that is within them. */
  readonly inPlace?: readonly string[];
  /** Whether a change replaces the resource, where that depends on the values, or differs from the enclosing block. */
  readonly replacesIf?: Readonly<Record<string, (before: unknown, after: unknown) => boolean>>;
  /** Optional and computed: taken out of the configuration, these keep their value. */
  readonly keptIfOmitted?: readonly string[];
  /** Those of `keptIfOmitted` that Keelson leaves out only when another argument takes their place. */
  readonly superseded?: readonly string[];
  /** For a value with several spellings that the provider takes as one. */
  readonly spelling?: Readonly<Record<string, (text: string) => string>>;
  /** The computed attributes that any update leaves unknown, of those that other resources refer to. */
  readonly unknownOnUpdate?: readonly string[];
  /** Lists that cannot lose a member in place although the provider plans that, each with what a replacement costs. */
  readonly stallsOnRemoval?: Readonly<Record<string, string>>;
  /** Arguments whose change the provider plans, but the cloud may refuse or disregard. */
  readonly caveats?: Readonly<Record<string, Caveat>>;
  /** It stays when the provider's region changes. */
  readonly isGlobal?: boolean;
}

export interface Caveat {
  readonly rule: "apply-may-fail" | "edit-ignored";
  readonly subject: string;
  readonly message: string;
}
