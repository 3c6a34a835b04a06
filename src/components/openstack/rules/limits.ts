import { groupBy } from "../../../base/order.js";
import { sum } from "../../../base/sum.js";
import { groupKey } from "../../../boot/bundles.js";
import { userData } from "../../../boot/user-data.js";
import type { QuotaUse } from "../../../model/checks/quotas.js";
import type { Context } from "../../../model/cloud.js";
import { adapter } from "../boot/adapter.js";
import type { OpenStackGroup, OpenStackTopology } from "../facts.js";
import { containerName } from "../names.js";
import { type SignIn, signInVariables } from "../resources/credentials.js";
import { ingressRules } from "./ingress.js";
import { copyAccessRules, LONGEST_RULE_PATH, storeAccessRules } from "./store-access.js";

/** Nova takes 65,535 characters of base64. */
const MAX_USER_DATA_BYTES = 49_149;

const filler = (length: number): string => "x".repeat(length);
/** As long as Keystone's IDs and secrets, and generous with the rest. */
const ANY_SIGN_IN: SignIn = {
  authUrl: filler(128),
  region: filler(64),
  credential: () => ({ id: filler(32), secret: filler(86) }),
};

export function checkLimits(topology: OpenStackTopology, context: Context): void {
  checkUserData(topology, context);
  const { place, problems } = context;
  for (const [rules, at] of [
    [storeAccessRules(topology, containerName(topology), "master"), place.at("configBase")],
    [copyAccessRules(topology), place.at("keelson", "etcd", "backup", "copyTo")],
  ] as const) {
    const excess = Math.max(...rules.map(({ path }) => String(path).length)) - LONGEST_RULE_PATH;
    if (excess <= 0) continue;
    const message = `the container and folder are too long for the ${LONGEST_RULE_PATH} characters of an access rule's path`;
    problems.error(at, message, `Shorten them by ${excess}.`);
  }
}

function checkUserData(topology: OpenStackTopology, { manifest, problems }: Context): void {
  for (const { value, place } of manifest.groups) {
    const group = topology.groups.find(({ name }) => name === value.metadata.name);
    if (!group) continue;
    const loading = {
      adapter,
      bucket: containerName(topology),
      deployment: filler(36),
      bundle: { key: groupKey(group), sha256: filler(64) },
      credentials: signInVariables(topology, group.role, ANY_SIGN_IN),
    };
    const text = userData(topology, group, group.role === "bastion" ? null : loading);
    if (typeof text !== "string" || text.length <= MAX_USER_DATA_BYTES) continue;
    const message = `the user data of ${group.name} is ${text.length} bytes, and Nova allows ${MAX_USER_DATA_BYTES}`;
    const remedy = "Move large files to fileAssets, and keep only the site's own certificates in any caBundle.";
    problems.error(place.at("spec", "additionalUserData"), message, remedy);
  }
}

/** The usual figures are the services' own defaults. Cores and memory are left out, since flavors are the site's. */
export function quotaUses(topology: OpenStackTopology): QuotaUse[] {
  const { groups, etcd } = topology;
  const sizes = ({ rootVolume, volumes }: OpenStackGroup): number[] =>
    [rootVolume, ...volumes].map(({ sizeGiB }) => sizeGiB).filter(Boolean);
  const ofEtcd = etcd.flatMap(({ members }) => members.map(({ volume }) => volume.sizeGiB));
  const volumes = ofEtcd.length + sum(groups, (group) => group.minSize * sizes(group).length);
  const gibibytes = sum(ofEtcd, Number) + sum(groups, (group) => group.minSize * sum(sizes(group), Number));
  const machines = (some: readonly OpenStackGroup[]): number => sum(some, ({ minSize }) => minSize);
  const grouped = groups.filter(({ cloudFacts }) => cloudFacts.serverGroup);
  const members = [...groupBy(grouped, ({ cloudFacts }) => cloudFacts.serverGroup?.name ?? "").values()].map(machines);
  // Each security group also has two rules for outbound traffic.
  const rules = ingressRules(topology).length + 2 * new Set(groups.map(({ role }) => role)).size;
  const floating = topology.cloudFacts.floatingIps ? machines(groups.filter(({ publicAddress }) => publicAddress)) : 0;
  return [
    { subject: "instances", what: "instances in a project", needed: machines(groups), usual: 10 },
    { subject: "server-groups", what: "server groups in a project", needed: members.length, usual: 10 },
    { subject: "server-group-members", what: "servers in a server group", needed: Math.max(...members), usual: 10 },
    { subject: "volumes", what: "volumes in a project", needed: volumes, usual: 10 },
    { subject: "gigabytes", what: "GiB of volumes in a project", needed: gibibytes, usual: 1000 },
    { subject: "security-group-rules", what: "security group rules in a project", needed: rules, usual: 100 },
    { subject: "floating-ips", what: "floating IPs for machines in a project", needed: floating, usual: 50 },
  ];
}
