import { describe, expect, test } from "vitest";
import { selfManagedTable } from "../../src/components/self-managed/table.js";
import { estimateCost } from "../../src/review/cost/estimate.js";
import { compiled, edited } from "../support/clusters.js";

const KARPENTER = { discoveryStore: "s3://discovery", instanceManager: "karpenter" };
const withNodes =
  (fields) =>
  ({ nodes }) =>
    Object.assign(nodes, fields);

describe("a group that Karpenter manages", () => {
  function pool(fields = {}) {
    const cluster = compiled(withNodes(fields), KARPENTER);
    const { objects } = cluster.topology.addons.installed.find(({ name }) => name === "karpenter");
    const { spec } = objects.find(({ kind }) => kind === "NodePool");
    const requirements = Object.fromEntries(spec.template.spec.requirements.map(({ key, values }) => [key, values]));
    return { ...cluster, spec, requirements };
  }

  test("has no Auto Scaling group, and by default any type and no limit", () => {
    const { all, spec, requirements, warnings, topology } = pool();
    expect(warnings).toEqual([]);
    expect(all("aws_autoscaling_group").map(({ name }) => name)).toEqual([expect.stringContaining("master")]);
    expect([spec.replicas, spec.limits, requirements["node.kubernetes.io/instance-type"]]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
    expect(selfManagedTable(topology)).toMatch(/^nodes +node +any +0\+ by Karpenter/m);
    expect(estimateCost(topology).notes.join()).toContain("any number of machines");
  });

  test("keeps its minimum, its types and its purchase", () => {
    const { spec, requirements } = pool({
      minSize: 2,
      maxSize: 5,
      mixedInstancesPolicy: { instances: ["m5.large", "m6i.large"], onDemandAboveBase: 0 },
    });
    expect(spec).toMatchObject({ replicas: 2, limits: { nodes: "5" } });
    expect(requirements).toMatchObject({
      "node.kubernetes.io/instance-type": ["m5.large", "m6i.large"],
      "karpenter.sh/capacity-type": ["on-demand", "spot"],
    });
  });

  test("is priced up to its limit where its type is known, and is otherwise unpriced", () => {
    const itemOf = (fields) =>
      estimateCost(pool(fields).topology).items.find(({ item }) => item === "group nodes: machines");
    expect(itemOf({ maxSize: 4, machineType: "m5.large" })).toMatchObject({
      count: { minimum: 0, maximum: 4 },
      maximum: expect.any(Number),
    });
    expect(itemOf({ maxSize: 4 })).toMatchObject({ detail: "any suitable type", maximum: null });
  });

  test("may be launched only as the nodes' role", () => {
    const policy = pool()
      .all("aws_iam_role_policy")
      .find(({ role }) => role.includes("karpenter")).policy;
    const passing = JSON.parse(policy).Statement.filter(({ Action }) => Action.includes("iam:PassRole"));
    expect(passing.flatMap(({ Resource }) => Resource)).toEqual(["${aws_iam_role.nodes_demo-example-com.arn}"]);
  });

  test("is refused without the add-on, or as a master", () => {
    expect(edited(withNodes({ manager: "Karpenter" })).errors.join()).toContain("Set spec.karpenter.enabled to true");
    expect(edited(({ master }) => (master.manager = "Karpenter"), KARPENTER).errors.join()).toContain("only nodes");
  });
});

test.each([
  [{}, {}, true],
  [{ nodeTerminationHandler: { enabled: true } }, {}, false],
  [{ nodeTerminationHandler: { enabled: false } }, {}, false],
  [{}, KARPENTER, false],
])("with %j and %j, a Spot group is warned that nothing drains it: %s", (fields, options, isWarned) => {
  const { warnings, errors } = edited(({ spec, nodes }) => {
    Object.assign(spec, fields);
    nodes.mixedInstancesPolicy = { onDemandAboveBase: 50 };
  }, options);
  expect([errors, warnings.join().includes("nothing drains")]).toEqual([[], isWarned]);
});

test("the termination handler's hook holds nodes, and never a master", () => {
  const { all } = compiled(({ spec }) => (spec.nodeTerminationHandler = { enabled: true }));
  expect(all("aws_autoscaling_lifecycle_hook")).toMatchObject([
    { autoscaling_group_name: expect.stringContaining(".nodes_") },
  ]);
});

test("a warm pool pays for the disks of its stopped instances, of which there are fewer as the group grows", () => {
  const { topology } = compiled(withNodes({ minSize: 2, maxSize: 6, warmPool: { minSize: 1 } }));
  const { count } = estimateCost(topology).items.find(({ item }) => item === "group nodes, warm pool: root disks");
  expect(count).toEqual({ minimum: 4, maximum: 1 });
});
