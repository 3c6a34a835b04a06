import { expect, test } from "vitest";
import { cordon, removeNode } from "../../../src/operate/roll/nodes.js";
import { probeMasters } from "../../../src/operate/roll/probe.js";
import { clientOf } from "./api.js";

const taints = [{ key: "own" }, { key: "kops.k8s.io/scheduled-for-update" }];

/** What is done to a Node that was drained in the boot "old", and whose kubelet now reports that one. */
async function removal(bootID, hasSuccessor, isDrained = true) {
  const node = { metadata: { resourceVersion: "7" }, spec: { taints }, status: { nodeInfo: { bootID: "old" } } };
  const changes = [];
  const client = clientOf(({ method, body }) => {
    if (method !== "GET") changes.push({ method, body });
    return [200, node];
  });
  if (isDrained) await cordon(client, "a");
  node.metadata.annotations = changes.pop()?.body.metadata.annotations;
  node.status.nodeInfo.bootID = bootID;
  await removeNode(client, "a", hasSuccessor);
  return changes;
}

test.each([
  ["old", true],
  ["old", false],
  ["rebooted", false],
])("a Node of the boot %s is deleted as it was seen (successor: %s)", async (bootID, hasSuccessor) => {
  expect(await removal(bootID, hasSuccessor)).toEqual([
    { method: "DELETE", body: { preconditions: { resourceVersion: "7" } } },
  ]);
});

test("a Node that a successor has adopted is uncordoned, and its own Node is left alone", async () => {
  expect(await removal("new", true)).toMatchObject([
    {
      method: "PATCH",
      body: {
        metadata: { annotations: { "keelson/group": null } },
        spec: { unschedulable: null, taints: [{ key: "own" }] },
      },
    },
  ]);
  expect(await removal("new", true, false)).toEqual([]);
});

test("the last check asks each master's own API server", async () => {
  const statuses = { ready: 200, strict: 401, failing: 500, dead: 503 };
  const client = clientOf(({ path }) => [
    statuses[/pods\/https:kube-apiserver-(\w+):6443\/proxy\/readyz$/.exec(path)[1]],
  ]);
  const masters = Object.keys(statuses).map((id) => ({ id, group: "g" }));
  expect(await probeMasters(client, 6443, masters)).toEqual([
    "failing of g failed the last check with status 500",
    "dead of g failed the last check with status 503",
  ]);
});
