export interface ForeignFlag {
  readonly usage: string;
  /** An error where ignoring the flag would give a different kind of cluster. */
  readonly severity: "error" | "warning";
  /** The value that asks for what Keelson does anyway. */
  readonly harmless?: string;
  readonly message: string;
  readonly remedy: string;
}

const LEAVE_OUT = "It is ignored, so you can leave it out.";

/** `usages` has a flag for each word, with `=` after one that takes a value. */
function ignored(usages: string, message: string, rest: Partial<ForeignFlag> = {}): ForeignFlag[] {
  return usages.split(/\s+/).map((usage) => ({
    usage: `--${usage.replace(/=$/, " <value>")}`,
    severity: "warning",
    message,
    remedy: LEAVE_OUT,
    ...rest,
  }));
}

const refused = { severity: "error", remedy: "Leave it out." } as const;
const ON_MASTERS = "the whole control plane runs on the masters, so no separate group is made";
const NO_LOG = "Keelson keeps no log to configure";

/** The flags that kOps takes with any command, besides --name and --state. Most are its logging library's. */
export const globalForeignFlags: readonly ForeignFlag[] = [
  ...ignored("config=", "Keelson does not read kOps' configuration file", {
    remedy: "If the file names a state store, give that with --state.",
  }),
  ...ignored("v=", NO_LOG, { usage: "-v, --v <level>", harmless: "0" }),
  ...ignored(
    `add_dir_header alsologtostderr alsologtostderrthreshold= legacy_stderr_threshold_behavior log_backtrace_at= log_dir=
    log_file= log_file_max_size= logtostderr one_output skip_headers skip_log_headers stderrthreshold= vmodule=`,
    NO_LOG,
  ),
  ...ignored("s2a_enable_appengine_dialer s2a_timeout=", "this tunes a library that Keelson does not use"),
];

/** The flags of kOps 1.10 to 1.37 that Keelson cannot act on. They are known, so that the user hears why. */
export const foreignFlags: readonly ForeignFlag[] = [
  ...ignored("ipv6", "IPv6 clusters are not supported", refused),
  ...ignored("model=", "Keelson has no template sets to choose from"),
  ...ignored("disable-subnet-tags", "Keelson always tags the subnets that it creates"),
  ...ignored("discovery-service=", "Keelson publishes its token keys in a bucket, not through a service", {
    remedy: "Name one with --discovery-store.",
  }),
  ...ignored("api-loadbalancer-class=", "the API's load balancer is always of the network class", {
    harmless: "network",
  }),
  ...ignored("container-runtime=", "the machines always run containerd", { harmless: "containerd" }),
  ...ignored("add=", "these add-ons are not installed", {
    remedy: "Put their objects in the manifest's spec.keelson.customAddons.",
  }),
  ...ignored("api-server-count= ccm-count= etcd-count= kcm-count= scheduler-count=", ON_MASTERS, {
    harmless: "0",
    remedy: "For more replicas, raise --master-count.",
  }),
  ...ignored("api-server-size= ccm-size= etcd-size= kcm-size= scheduler-size=", ON_MASTERS, {
    remedy: "For larger machines, use --master-size.",
  }),
  ...ignored("spotinst-product= spotinst-orientation=", "Spotinst does not manage the groups", {
    remedy: "For Spot Instances, set a group's mixedInstancesPolicy or maxPrice.",
  }),
  ...ignored(
    "azure-admin-user= azure-resource-group-name= azure-route-table-name= azure-subscription-id= azure-tenant-id=",
    "this is only for Azure, which Keelson does not support",
  ),
  ...globalForeignFlags,
];

const BY_ROUTES = "pods are reached by routes, not by alias IP ranges";

/** kOps' values of --networking that Keelson lacks, each with the nearest that it has and how that differs. */
export const networkingStandIns: ReadonlyMap<string, readonly [mode: string, difference: string]> = new Map([
  ["cilium-etcd", ["cilium", "it keeps its state in Kubernetes, not in an etcd of its own"]],
  ["gce", ["kubenet", BY_ROUTES]],
  ["gcp", ["kubenet", BY_ROUTES]],
  ["lyftvpc", ["amazonvpc", "Lyft's plug-in is not installed"]],
]);
