// These are published, so they cannot name Kubernetes' own types. objects.ts checks the objects as they are built.

export interface Addons {
  /** In the order in which they are applied. */
  readonly installed: readonly Addon[];
  /** The user's own, which are applied after those. */
  readonly custom: readonly CustomAddon[];
  /** The built-in ones that the user has taken over. Masters neither apply nor uninstall them. */
  readonly leftToUser?: readonly string[];
  /** Between passes over those that are applied `always`. Null when there are no such passes. */
  readonly enforceSeconds: number | null;
  /** The port on each master at which an add-on authenticates the API server's tokens. */
  readonly tokenWebhookPort?: number;
  /** Where pods find the DNS cache on their own machine. */
  readonly dnsCacheAddress: string | null;
  /** Upstream's names for the images and repositories that the cluster's registry stands in for. */
  readonly upstreamImages: readonly string[];
  /** By architecture. Masters fetch it only to install a chart. */
  readonly helm: Readonly<Record<string, { readonly url: string; readonly sha256: string }>>;
}

/** `on-change` is whenever any add-on or the cluster's settings change, and `always` is at the enforce interval as well. */
export type Applied = "once" | "on-change" | "always";

export interface CustomAddon {
  readonly name: string;
  readonly applied: Applied;
  /** Though it is applied `once`, an edit to it is applied too. */
  readonly followsEdits?: true;
  readonly objects: readonly object[];
  readonly chart?: Chart;
}

/** Plain objects, a chart, or both. The objects go first, except for custom resources. */
export interface Addon {
  readonly name: string;
  /** Without a leading `v`. */
  readonly version: string;
  readonly applied: Applied;
  readonly objects: readonly object[];
  readonly chart: Chart | null;
  /** What its cloud's permissions and resources are built from. Only the add-on knows the shape. */
  readonly facts?: object;
  readonly signIns?: readonly SignIn[];
  /** The Service in kube-system for which masters put a certificate in the Secret `NAME-cert`. Its webhooks trust that. */
  readonly servingCertificate?: string;
  /** Parts of objects that kubeadm makes, and what they are set back to when the add-on is removed. */
  readonly amends?: { readonly objects: readonly object[]; readonly restore: readonly object[] };
}

/** One of the cloud's identities, and who it is in Kubernetes. */
export interface SignIn {
  readonly identity: string;
  readonly username: string;
  readonly groups: readonly string[];
}

export interface Chart {
  readonly repository: string;
  readonly name: string;
  /** As the repository spells it. */
  readonly version: string;
  readonly namespace: string;
  /** A chart of the same repository and version, whose CRDs are applied first. */
  readonly crdChart: string | null;
  /** Each is laid over those before it. */
  readonly values: readonly object[];
  /** For what the chart has no value. Helm leaves alone the fields that a chart does not mention. */
  readonly patches: readonly { readonly resource: string; readonly patch: object }[];
}
