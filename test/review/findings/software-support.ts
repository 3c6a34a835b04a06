import { expect } from "vitest";
import { judgeSoftware } from "../../../src/components/self-managed/review/index.js";
import { CHANGE_RULE_DESCRIPTIONS } from "../../../src/review/rules/change.js";
import { edited } from "../../support/clusters.js";

export function resolved(edit = (_cluster) => {}, options = {}) {
  const usual = { kubernetesVersion: "1.34.3", networking: "calico", unset: ["spec.encryptionConfig"] };
  const { topology, errors } = edited(edit, { ...usual, ...options });
  if (!topology) throw new Error(errors.join("\n"));
  return topology;
}

export const plain = resolved();

/** The plain cluster with its topology edited, which is quick, and reaches values that `validate` may refuse. */
export function patched(...edits) {
  const topology = JSON.parse(JSON.stringify(plain));
  for (const edit of edits) edit(topology);
  return topology;
}

export function findings(old, next) {
  const [before, after] = [old, next].map((topology) => ({ topology, configuration: null, summary: null }));
  const found = judgeSoftware({ name: next.name, before, after, changes: [] });
  for (const { rule, severity } of found) {
    expect(CHANGE_RULE_DESCRIPTIONS[rule].cases.map(([listed]) => listed)).toContain(severity);
  }
  return found;
}

/** Such as `danger data-loss:etcd.wal-dir`. Several have commas between. */
export function verdict(old, next) {
  return findings(old, next)
    .map(({ severity, rule, subject }) => `${severity} ${rule}:${subject}`)
    .sort()
    .join(", ");
}

/** `text` is `NAME=VALUE` for each flag, with spaces between. A flag replaces the generated one of its name. */
export const flags = (program, text) => (topology) => {
  const { cluster, groups } = topology.kubeadm;
  const given = (text.match(/\S+/g) ?? []).map((pair) => /^(?<name>[^=]*)=(?<value>.*)/.exec(pair).groups);
  const sections = {
    "kube-apiserver": [cluster.apiServer],
    "kube-controller-manager": [cluster.controllerManager],
    "kube-scheduler": [Object.assign(cluster, { scheduler: cluster.scheduler ?? {} }).scheduler],
    etcd: [cluster.etcd.local],
    kubelet: Object.values(groups).map(({ machine }) => machine.nodeRegistration),
  };
  const list = program === "kubelet" ? "kubeletExtraArgs" : "extraArgs";
  for (const section of sections[program]) {
    section[list] = [...(section[list] ?? []).filter((old) => !given.some(({ name }) => name === old.name)), ...given];
  }
};

/** A file asset on every machine. A document is written as JSON. */
export const file = (path, content) => (topology) => {
  if (content === undefined) return;
  const text = typeof content === "string" ? content : JSON.stringify(content);
  for (const host of Object.values(topology.hosts.groups)) {
    host.files.push({ name: "asset", path, mode: "0440", content: text, isBase64: false });
  }
};
