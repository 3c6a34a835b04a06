import { expect } from "vitest";
import { Client } from "./client.js";
import { eventually } from "./eventually.js";
import type { NodeObject } from "./inspect.js";
import type { Lab } from "./lab.js";
import { repeat } from "./repeat.js";
import { minorOf } from "./toolset.js";

export interface Availability {
  readonly calls: number;
  readonly failures: number;
  /** Seconds from the start of a call that failed to the next answer. */
  readonly longestOutage: number;
}

/** Makes a call every second. The result stops that, and says how the calls went. */
export function probe(call: () => Promise<unknown>): () => Promise<Availability> {
  const seen = { calls: 0, failures: 0, longestOutage: 0 };
  let downSince: number | undefined;
  const stop = repeat(async () => {
    const began = performance.now();
    const isAnswered = await call().then(
      () => true,
      () => false,
    );
    seen.calls++;
    if (!isAnswered) {
      seen.failures++;
      downSince ??= began;
    }
    if (downSince === undefined) return;
    seen.longestOutage = Math.max(seen.longestOutage, Math.round((performance.now() - downSince) / 1000));
    if (isAnswered) downSince = undefined;
  });
  return () => stop().then(() => seen);
}

/** Writes through the load balancer every second. The result stops that, and checks that no acknowledged write is lost. */
export function keepWriting(lab: Lab): () => Promise<Availability> {
  type Written = { metadata: { name: string } };
  const client = new Client(lab);
  const path = "/api/v1/namespaces/kube-public/configmaps";
  const acknowledged: string[] = [];
  const stop = probe(async () => {
    acknowledged.push((await client.call<Written>(path, { metadata: { generateName: "write-" } })).metadata.name);
  });
  return async () => {
    const availability = await stop();
    const { items } = await eventually(() => client.call<{ items: Written[] }>(path));
    const kept = new Set(items.map(({ metadata }) => metadata.name));
    expect(acknowledged).not.toHaveLength(0);
    expect(acknowledged.filter((name) => !kept.has(name))).toEqual([]);
    return availability;
  };
}

/**
 * Compares nodes' kubelets and kube-proxy with the oldest API server. The result stops that, and gives each pairing
 * seen, such as "kubelet 1.33, API 1.34". A master's kubelet is left out, since it talks only to its own API server.
 */
export function watchVersions(lab: Lab): () => Promise<string[]> {
  type Proxy = { spec: { template: { spec: { containers: [{ image: string }] } } } };
  const client = new Client(lab);
  const minor = (text: string) => minorOf(text.replace(/^(.*:)?v/, ""));
  const pairings = new Set<string>();
  const stop = probe(async () => {
    const nodes = await client.call<{ items: NodeObject[] }>("/api/v1/nodes");
    const proxy = await client.call<Proxy>("/apis/apps/v1/namespaces/kube-system/daemonsets/kube-proxy");
    // These are asked last: an old API server that answers now was there when the others were read.
    const servers = await Promise.allSettled(
      lab.cloud.loadBalancer.targets.map((target) => client.callMaster<{ gitVersion: string }>(target, "/version")),
    );
    const [oldest] = servers
      .flatMap((each) => (each.status === "fulfilled" ? minor(each.value.gitVersion) : []))
      .sort();
    if (oldest === undefined) return;
    const masters = new Set(lab.cloud.loadBalancer.targets.map(({ host }) => host));
    for (const { metadata, status } of nodes.items) {
      if (masters.has(metadata.annotations["alpha.kubernetes.io/provided-node-ip"] ?? "")) continue;
      pairings.add(`kubelet ${minor(status.nodeInfo.kubeletVersion)}, API ${oldest}`);
    }
    pairings.add(`kube-proxy ${minor(proxy.spec.template.spec.containers[0].image)}, API ${oldest}`);
  });
  return () => stop().then(() => [...pairings].sort());
}
