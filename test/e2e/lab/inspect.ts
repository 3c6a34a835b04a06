import { expect } from "vitest";
import { eventually } from "./eventually.js";
import type { Machine } from "./machine.js";

export interface NodeObject {
  readonly metadata: {
    readonly name: string;
    readonly uid: string;
    readonly labels: Readonly<Record<string, string>>;
    readonly annotations: Readonly<Record<string, string>>;
  };
  readonly spec: { readonly taints?: readonly { readonly key: string }[] };
  readonly status: {
    readonly nodeInfo: Readonly<Record<"kubeletVersion" | "containerRuntimeVersion" | "bootID", string>>;
    readonly conditions: readonly {
      readonly type: string;
      readonly status: string;
      readonly lastTransitionTime: string;
    }[];
  };
}

export const etcdPorts = { main: 2379, events: 2382 };
export type EtcdCluster = keyof typeof etcdPorts;

/** Asks this master's own API server. */
export function kubectlOn(master: Machine, ...args: string[]): Promise<string> {
  return master.run('kubectl --kubeconfig /etc/kubernetes/super-admin.conf --request-timeout 10s "$@"', ...args);
}

export async function nodesOn(master: Machine): Promise<NodeObject[]> {
  return JSON.parse(await kubectlOn(master, "get", "--raw", "/api/v1/nodes")).items;
}

export function readiness({ status }: NodeObject): NodeObject["status"]["conditions"][number] | undefined {
  return status.conditions.find(({ type }) => type === "Ready");
}

/** Waits until each machine is a Ready Node. */
export function allReady(master: Machine, machines: readonly Machine[]): Promise<void> {
  return eventually(async () => {
    const ready = (await nodesOn(master)).filter((node) => readiness(node)?.status === "True");
    expect(ready.map(({ metadata }) => metadata.name)).toEqual(
      expect.arrayContaining(machines.map(({ launch }) => launch.id)),
    );
  });
}

export async function etcdMembers(
  master: Machine,
  cluster: EtcdCluster,
): Promise<{ ID: string; name: string; isLearner?: true }[]> {
  return JSON.parse(await callEtcd(master, cluster, "cluster/member/list", {})).members;
}

/** Whether this master's own member has the key, whatever the others have. */
export async function etcdHolds(master: Machine, cluster: EtcdCluster, key: string): Promise<boolean> {
  return JSON.parse(await callEtcd(master, cluster, "kv/range", { key: btoa(key), serializable: true })).count === "1";
}

/** The release that this master's member runs, and the one that its cluster has agreed on. */
export async function etcdVersions(master: Machine, cluster: EtcdCluster): Promise<object> {
  return JSON.parse(await master.run(`${curlEtcd} "$1"`, `https://127.0.0.1:${etcdPorts[cluster]}/version`));
}

const curlEtcd = `cd /etc/kubernetes/pki/etcd
  curl -sS --fail-with-body --max-time 10 --cacert ca.crt --cert healthcheck-client.crt --key healthcheck-client.key`;

function callEtcd(master: Machine, cluster: EtcdCluster, path: string, body: object): Promise<string> {
  const script = `${curlEtcd} --data "$2" "$1"`;
  return master.run(script, `https://127.0.0.1:${etcdPorts[cluster]}/v3/${path}`, JSON.stringify(body));
}
