import { expect } from "vitest";
import etcdctl from "./etcdctl.sh";
import { BOOT, type Machine, machine, type Options, type Reply, type Request } from "./machine.js";
import standIns from "./master.sh";

export interface Member {
  ID: string;
  /** A member that has never started has none. */
  name?: string;
  peerURLs: string[];
  isLearner?: boolean;
}

export const SLOTS = ["a", "b", "c"].map((name, index) => ({
  name,
  address: `10.0.0.${index + 1}`,
  volumes: { main: `main-${name}`, events: `events-${name}` },
}));

export const member = (name: string, address: string): Member => ({
  ID: `id-${name}`,
  name,
  peerURLs: [`https://${address}:2380`],
});

/** etcd's JSON gateway, as far as the program uses it. */
export class Etcd {
  members = SLOTS.map(({ name, address }) => member(name, address));
  /** The addresses whose members have a quorum. */
  healthy: string[] = [];
  /** The kind of membership change that fails. */
  refuses = "";
  readonly changes: string[] = [];

  readonly serve = ({ url, body }: Request): Reply => {
    if (!this.healthy.includes(url.hostname)) return { status: 503, body: '{"health": "false"}' };
    const action = url.pathname.replace(/.*\//, "");
    if (action === this.refuses) return { status: 503, body: "etcdserver: unhealthy cluster" };
    if (["add", "remove", "promote", "update"].includes(action)) this.change(action, JSON.parse(body.toString()));
    return { status: 200, body: JSON.stringify({ dbSize: "3000", members: this.members }) };
  };

  private change(action: string, asked: Member): void {
    this.changes.push(`${action} ${asked.ID ?? (asked.isLearner ? "learner" : "voter")}`);
    const found = this.members.find(({ ID }) => ID === asked.ID);
    if (action === "add") this.members.push({ ...asked, ID: "id-new" });
    if (action === "remove") this.members = this.members.filter((each) => each !== found);
    if (found && action === "promote") found.isLearner = false;
    if (found && action === "update") found.peerURLs = asked.peerURLs;
  }
}

const DEPLOYMENT = { id: "d", slots: SLOTS };

export const MASTER_FILES = {
  [`${BOOT}/machine.json`]: {
    kubernetesVersion: "1.34.3",
    etcd: { main: { client: 2379, peer: 2380, metrics: 2381 }, events: { client: 2382, peer: 2383, metrics: 2384 } },
    backup: { intervalSeconds: 1200, retentionSeconds: 7 * 86_400, jobs: {} },
  },
  [`${BOOT}/kubeadm.json`]: [{ kind: "ClusterConfiguration" }],
  "var/lib/keelson/deployment.json": DEPLOYMENT,
  "store/config/nodes/deployment.json": DEPLOYMENT,
  "var/lib/keelson/etcd-tools/etcdctl": etcdctl,
};

const FACTS = `GROUP=a ADDRESS=10.0.0.1 NODE_NAME=machine-a PROVIDER_ID=fake://a API_NAME=api API_PORT=443
  ETCD_CLUSTERS='events main'
  declare -A ETCD_PORTS=([main.client]=2379 [main.peer]=2380 [events.client]=2382 [events.peer]=2383)`;

/** The machine in slot a of three, in the deployment d. */
export function master({ files, setUp = "", ...options }: Options = {}): Promise<Machine> {
  return machine({ ...options, files: { ...MASTER_FILES, ...files }, setUp: [standIns, FACTS, setUp].join("\n") });
}

/** The files of a volume that holds a member. */
export function memberData(cluster: string, content = "old"): Record<string, string> {
  const folder = `mnt/etcd-${cluster}/data/member`;
  return { [`${folder}/wal/0.wal`]: content, [`${folder}/snap/db`]: "" };
}

/** The flags in the member's static pod, or undefined if it has none. */
export function etcdFlags({ json }: Machine, pod = "etcd"): Record<string, string> | undefined {
  const flags: { name: string; value: string }[] | undefined = json(`etc/kubernetes/manifests/${pod}.yaml`)?.etcd.local
    .extraArgs;
  return flags && Object.fromEntries(flags.map(({ name, value }) => [name, value]));
}

export const waits = (reason: string) => ({ status: 1, stderr: expect.stringContaining(reason) });
