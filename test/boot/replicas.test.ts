import { expect, test } from "vitest";
import { useMachines } from "./harness/machine.js";
import { master } from "./harness/master.js";

useMachines();

const pod = (name, nodeName, status = "True", more = {}) => ({
  metadata: { name, ...more },
  spec: { nodeName },
  status: { conditions: [{ type: "Ready", status }] },
});
const node = (...keys) => ({ spec: { taints: keys.map((key) => ({ key })) } });
const MASTER = "node-role.kubernetes.io/control-plane";
const TWO = [node(MASTER), { spec: {} }];

test.each([
  ["one is evicted, once, when all share a node", [pod("y", "a"), pod("x", "a")], TWO, ["x"]],
  ["those on two nodes stay", [pod("x", "a"), pod("y", "b")], TWO, []],
  ["a lone one stays", [pod("x", "a")], TWO, []],
  ["none goes while another is not ready", [pod("x", "a"), pod("y", "a", "False")], TWO, []],
  ["none goes while another is leaving", [pod("x", "a"), pod("y", "a", "True", { deletionTimestamp: "t" })], TWO, []],
  ["none goes until a second node takes pods", [pod("x", "a"), pod("y", "a")], [node(MASTER), node("not-ready")], []],
])("of CoreDNS's replicas, %s", async (_, pods, nodes, expected) => {
  const evicted = [];
  const { run } = await master({
    files: { "run/keelson/api.conf": "" },
    serve: ({ url, method, body }) => {
      if (method === "POST" && url.pathname.endsWith("/eviction")) evicted.push(JSON.parse(String(body)).metadata.name);
      const listed = url.searchParams.get("labelSelector") === "k8s-app=kube-dns" ? pods : [];
      return { status: 200, body: JSON.stringify({ items: url.pathname === "/api/v1/nodes" ? nodes : listed }) };
    },
  });

  expect(await run("spread_replicas; spread_replicas")).toMatchObject({ status: 0 });

  expect(evicted).toEqual(expected);
});
