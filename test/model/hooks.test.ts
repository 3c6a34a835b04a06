import { expect, test } from "vitest";
import { compiled, edited } from "../support/clusters.js";

const manifest = "ExecStart=/bin/true";
const unitsOf = (edit) => compiled(edit).topology.hosts.groups;

test("a hook goes to its roles, and a group's replaces the cluster's of the same name", () => {
  const groups = unitsOf(({ spec, nodes }) => {
    spec.hooks = [
      { name: "all", manifest },
      { name: "few", manifest, roles: ["Master"] },
    ];
    nodes.hooks = [
      { name: "all.service", disabled: true },
      { manifest, before: ["kubelet.service"] },
    ];
  });
  expect(groups["master-eu-west-1a"].units.hooks.map(({ name }) => name)).toEqual(["all.service", "few.service"]);
  expect(groups.nodes.units).toMatchObject({
    disabled: ["all.service"],
    hooks: [{ name: "kops-hook-1-ig.service", content: expect.stringContaining("Before=kubelet.service\n") }],
  });
});

test("a container's command stays text in its unit", () => {
  const command = ["sh", "-c", 'echo "$HOME" 100%\nExecStart=/bin/evil'];
  const [{ content }] = unitsOf(({ nodes }) => (nodes.hooks = [{ execContainer: { image: "busybox", command } }])).nodes
    .units.hooks;
  expect(content.match(/^ExecStart=/gm)).toHaveLength(1);
  expect(content).toContain(String.raw`sh -c "echo \u0022$$HOME\u0022 100%%\u000aExecStart=/bin/evil"`);
  expect(content).toContain("docker.io/library/busybox:latest");
});

test.each([
  ["nodes", { hooks: [{ name: "kubelet.service", manifest }] }, "cannot boot without its own kubelet.service"],
  ["nodes", { hooks: [{ name: "empty" }] }, "this hook runs nothing"],
  ["nodes", { volumeMounts: [{ device: "/dev/xvdd", path: "/etc/app" }] }, "would hide files"],
  ["master", { volumeMounts: [{ device: "/dev/nvme1n1", path: "/data" }] }, "could be one of etcd's"],
])("on %s, %j is reported", (group, fields, message) => {
  const { errors, warnings } = edited((cluster) => Object.assign(cluster[group], fields));
  expect([...errors, ...warnings].join("\n")).toContain(message);
});
