import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { operatorOf } from "../../../src/operate/operator.js";
import { compiled } from "../../support/clusters.js";
import { refusal, useServer, xml } from "./stand-in.js";

const { topology, all } = compiled();
const nodes = topology.groups.find(({ role }) => role === "node");
const applied = all("aws_autoscaling_group").find(({ name }) => name.startsWith(`${nodes.name}.`));
const DETACHED = "kops.k8s.io/detached-from-asg";

let [group, instances, calls, failures, activity, roleMinutes, machines, versions] = [];
const template = (Version, LaunchTemplateId = "lt-1") => ({ LaunchTemplateId, Version });
const memberOf = (id) => group.Instances.find(({ InstanceId }) => InstanceId === id);

function launch(id, Version, { LifecycleState = "InService", state = "running", type = "t3.large" } = {}) {
  const common = { InstanceId: id, AvailabilityZone: "zone-a", InstanceType: type };
  group.Instances.push({ ...common, LifecycleState, LaunchTemplate: template(Version) });
  const tags = { "aws:ec2launchtemplate:id": "lt-1", "aws:ec2launchtemplate:version": Version };
  if (state) instances.set(id, { state, tags });
}

/** The query APIs. Every list has one item a page. */
const QUERY = {
  GetCallerIdentity: () => ({ Arn: "arn:aws:iam::111122223333:user/me", Account: "111122223333" }),
  AssumeRole: () => ({
    Credentials: {
      AccessKeyId: `role${calls.length}`,
      SecretAccessKey: "secret",
      Expiration: new Date(Date.now() + roleMinutes * 60_000).toISOString(),
    },
  }),
  DescribeAutoScalingGroups: (form) =>
    form.NextToken
      ? { AutoScalingGroups: Object.values(form).includes(group.AutoScalingGroupName) ? [group] : [] }
      : { NextToken: "more" },
  DescribeScalingActivities: () => ({ Activities: activity ? [activity] : [] }),
  DetachInstances(form) {
    memberOf(form["InstanceIds.member.1"]).LifecycleState = "Detaching";
  },
  TerminateInstanceInAutoScalingGroup(form) {
    memberOf(form.InstanceId).LifecycleState = "Terminating";
  },
};
const EC2 = {
  DescribeInstances({ NextToken = 0 }) {
    const page = [...instances].slice(+NextToken, +NextToken + 1).map(([instanceId, { state, tags }]) => ({
      instanceId,
      instanceState: { name: state },
      privateIpAddress: "10.0.0.7",
      launchTime: "2026-01-02T03:04:05Z",
      placement: { availabilityZone: "zone-a" },
      tagSet: Object.entries(tags).map(([key, value]) => ({ key, value })),
    }));
    const nextToken = +NextToken + 1 < instances.size ? +NextToken + 1 : undefined;
    return { reservationSet: [{ instancesSet: page }], nextToken };
  },
  DescribeLaunchTemplates: () => ({ launchTemplates: [{ latestVersionNumber: 3, defaultVersionNumber: 1 }] }),
  DescribeLaunchTemplateVersions: (form) => ({
    launchTemplateVersionSet: [{ launchTemplateData: versions[form["LaunchTemplateVersion.1"]] }],
  }),
  CreateTags(form) {
    instances.get(form["ResourceId.1"]).tags[form["Tag.1.Key"]] = form["Tag.1.Value"];
  },
  TerminateInstances(form) {
    instances.get(form["InstanceId.1"]).state = "shutting-down";
  },
  GetConsoleOutput: ({ Latest }) => ({ output: Buffer.from(Latest ? "latest é" : "at boot").toString("base64") }),
};

const url = useServer(({ headers }, body) => {
  const form = Object.fromEntries(new URLSearchParams(body));
  const { Action } = form;
  calls.push({ ...form, key: /Credential=(\w+)/.exec(headers.authorization)[1] });
  const failure = failures[Action]?.shift();
  const result = failure && !failure.afterActing ? {} : ((QUERY[Action] ?? EC2[Action])(form) ?? {});
  if (failure) {
    const error = { Error: { Code: failure.code, Message: "as set up" } };
    return [400, xml(Action in EC2 ? { Response: { Errors: error } } : { ErrorResponse: error })];
  }
  if (Action in EC2) return [200, xml({ [`${Action}Response`]: result }, "item")];
  return [200, xml({ [`${Action}Response`]: { [`${Action}Result`]: result } }, "member")];
});

beforeEach(async () => {
  vi.stubEnv("AWS_ENDPOINT_URL", url());
  vi.stubEnv("AWS_ACCESS_KEY_ID", "mine");
  vi.stubEnv("AWS_SECRET_ACCESS_KEY", "secret");
  [instances, calls, failures, activity] = [new Map(), [], {}, undefined];
  group = {
    AutoScalingGroupName: applied.name,
    ...{ MinSize: 1, MaxSize: 5, DesiredCapacity: 2, LaunchTemplate: template("2"), Instances: [] },
    Tags: applied.tag.map(({ key, value }) => ({ Key: key, Value: value })),
  };
  versions = { 1: { imageId: "ami-1" }, 2: { imageId: "ami-2" }, 3: { imageId: "ami-3" } };
  launch("i-old", "1");
  launch("i-new", "2");
  machines = await operatorOf(topology).openMachines();
});
afterEach(() => machines.close());

const read = async () => (await machines.groups()).find(({ name }) => name === nodes.name);
const machine = async (id) => (await read()).machines.find((each) => each.id === id);
const each = async (field) => Object.fromEntries((await read()).machines.map((one) => [one.id, one[field]]));
const changes = () => calls.filter(({ Action }) => !/^(Describe|Get)/.test(Action)).map(({ Action }) => Action);

it("lists every group of the manifest, across pages", async () => {
  const groups = await machines.groups();
  expect(groups.map(({ name, exists }) => [name, exists])).toEqual(topology.groups.map((g) => [g.name, g === nodes]));
  expect(await read()).toMatchObject({ desired: 2, min: 1, max: 5, problem: undefined });
  expect(await machine("i-new")).toEqual({
    ...{ id: "i-new", providerId: "aws:///zone-a/i-new", group: nodes.name, zone: "zone-a", address: "10.0.0.7" },
    ...{ launched: new Date("2026-01-02T03:04:05Z"), state: "running", isStale: false, isDetached: false },
  });
  expect(calls.find(({ Action }) => Action === "DescribeInstances")).toMatchObject({
    "Filter.1.Name": `tag:kubernetes.io/cluster/${topology.name}`,
    "Filter.1.Value.1": "owned",
  });
});

it("does not take another cluster's group of the same name for its own", async () => {
  group.Tags = [{ Key: "kubernetes.io/cluster/other", Value: "owned" }];
  expect(await read()).toMatchObject({ exists: false, machines: [] });
});

it.each([
  ["a number", template("2"), { "i-old": true, "i-new": false }],
  ["another template", template("2", "lt-2"), { "i-old": true, "i-new": true }],
  ["$Latest", template("$Latest"), { "i-old": true, "i-new": true }],
  ["$Default", template("$Default"), { "i-old": false, "i-new": true }],
])("tells stale machines when the group has %s", async (_, LaunchTemplate, expected) => {
  group.LaunchTemplate = LaunchTemplate;
  expect(await each("isStale")).toEqual(expected);
});

it("tells stale machines of a mixed group by their type too", async () => {
  launch("i-small", "2", { type: "t3.small" });
  const LaunchTemplate = { LaunchTemplateSpecification: template("2"), Overrides: [{ InstanceType: "t3.large" }] };
  Object.assign(group, { LaunchTemplate: undefined, MixedInstancesPolicy: { LaunchTemplate } });
  expect(await each("isStale")).toEqual({ "i-old": true, "i-new": false, "i-small": true });
});

it.each([
  ["can be read", [], false],
  ["may not be read", [{ code: "UnauthorizedOperation" }, { code: "UnauthorizedOperation" }], true],
  ["are partly deleted", [undefined, { code: "InvalidLaunchTemplateId.VersionNotFound" }], true],
])("judges versions that differ only in tags, and %s", async (_, refusals, isStale) => {
  versions[1] = { ...versions[2], tagSpecificationSet: [{ tagSet: [{ key: "team", value: "shop" }] }] };
  failures.DescribeLaunchTemplateVersions = refusals;
  expect(await each("isStale")).toEqual({ "i-old": isStale, "i-new": false });
  await read();
  expect(calls.filter(({ Action }) => Action === "DescribeLaunchTemplateVersions")).toHaveLength(2);
});

it("believes whichever of EC2 and the group has the worse news", async () => {
  launch("i-unknown", "2", { state: null });
  launch("i-hooked", "2", { LifecycleState: "Pending:Wait" });
  launch("i-told", "2", { LifecycleState: "Terminating:Wait" });
  launch("i-dead", "2", { state: "terminated" });
  launch("i-off", "2", { state: "stopped" });
  expect(await each("state")).toEqual({
    ...{ "i-old": "running", "i-new": "running", "i-unknown": "starting", "i-hooked": "starting" },
    ...{ "i-told": "leaving", "i-dead": "leaving", "i-off": "stopped" },
  });
});

it("says why a group is short, and only then", async () => {
  activity = { StatusCode: "Failed", StatusMessage: "No capacity." };
  expect((await read()).problem).toBeUndefined();
  group.DesiredCapacity = 3;
  expect((await read()).problem).toBe("No capacity.");
  group.SuspendedProcesses = [{ ProcessName: "Launch" }];
  expect((await read()).problem).toBe("its Launch process is suspended");
});

it("says that a master's successor is expected to find its interface in use", async () => {
  const master = topology.groups.find(({ role }) => role === "master");
  const StatusMessage = "Interface: [eni-0a1b] in use. Launching EC2 instance failed.";
  activity = { StatusCode: "Failed", StatusMessage };
  group.DesiredCapacity = 3;
  expect((await read()).problem).toBe(StatusMessage);

  group.AutoScalingGroupName = all("aws_autoscaling_group").find(({ name }) => name.startsWith(master.name)).name;
  const problem = async () => (await machines.groups()).find(({ name }) => name === master.name).problem;
  expect(await problem()).toMatch(/expected for a few minutes.*will try again.*eni-0a1b/);
  activity.StatusMessage = "No capacity.";
  expect(await problem()).toBe("No capacity.");
});

it("replaces a member through its group, once", async () => {
  const old = await machine("i-old");
  await machines.terminate(old);
  expect(calls.at(-1)).toMatchObject({ InstanceId: "i-old", ShouldDecrementDesiredCapacity: "false" });
  await machines.terminate(old);
  expect(changes()).toEqual(["TerminateInstanceInAutoScalingGroup"]);
});

it("finds a detached machine again, until it has ended", async () => {
  const old = await machine("i-old");
  await machines.detach(old);
  expect(calls.at(-1)).toMatchObject({ AutoScalingGroupName: applied.name, ShouldDecrementDesiredCapacity: "false" });
  await machines.detach(old);
  expect((await read()).machines).toMatchObject([{ id: "i-new" }, { ...old, isDetached: true }]);
  group.Instances.shift();
  expect(await machine("i-old")).toEqual({ ...old, isDetached: true });
  await machines.terminate(old);
  expect(changes()).toEqual(["CreateTags", "DetachInstances", "TerminateInstances"]);
  expect((await machine("i-old")).state).toBe("leaving");
  instances.get("i-old").state = "terminated";
  expect(await machine("i-old")).toBeUndefined();
});

it("takes a machine that was tagged but not detached for a member", async () => {
  failures.DetachInstances = [{ code: "AccessDenied" }];
  const old = await machine("i-old");
  expect(await refusal(machines.detach(old))).toContain("user/me needs autoscaling:DetachInstances");
  expect(instances.get("i-old").tags[DETACHED]).toBe(applied.name);
  expect((await read()).machines).toMatchObject([{ id: "i-new" }, old]);
  await machines.detach(old);
  expect((await machine("i-old")).isDetached).toBe(true);
});

it("accepts the refusal of a request that has had its effect", async () => {
  failures.DetachInstances = [{ code: "ValidationError", afterActing: true }];
  failures.TerminateInstances = [{ code: "InvalidInstanceID.NotFound" }];
  const old = await machine("i-old");
  await machines.detach(old);
  await machines.terminate(old);
  expect(changes()).toEqual(["CreateTags", "DetachInstances", "TerminateInstances"]);
});

it("asks again when throttled", async () => {
  failures.DescribeInstances = [{ code: "RequestLimitExceeded" }];
  expect((await machine("i-old")).address).toBe("10.0.0.7");
});

it("reads the console as far as the machine allows", async () => {
  const old = await machine("i-old");
  expect(await machines.consoleOutput(old)).toBe("latest é");
  failures.GetConsoleOutput = [{ code: "UnsupportedOperation" }];
  expect(await machines.consoleOutput(old)).toBe("at boot");
  failures.GetConsoleOutput = [{ code: "InvalidInstanceID.NotFound" }];
  expect(await machines.consoleOutput(old)).toBeUndefined();
});

it.each([
  [60, false],
  [1, true],
])("with %i minutes left of a role, renews it: %s", async (minutes, isRenewed) => {
  roleMinutes = minutes;
  const assumeRole = { roleArn: "arn:aws:iam::111122223333:role/Ops", externalId: null, sessionName: null };
  machines.close();
  machines = await operatorOf({ ...topology, cloudFacts: { ...topology.cloudFacts, assumeRole } }).openMachines();
  await machines.groups();
  const keys = new Set(calls.filter(({ Action }) => Action.startsWith("Describe")).map(({ key }) => key));
  expect(keys).not.toContain("mine");
  expect(keys.size > 1).toBe(isRenewed);
});

async function reopen(fields, options) {
  machines.close();
  machines = await operatorOf(compiled(({ nodes }) => Object.assign(nodes, fields), options).topology).openMachines();
}

it("lists the instances of Karpenter's group by their tag, and none as stale", async () => {
  await reopen({ minSize: 2, maxSize: 4 }, { discoveryStore: "s3://discovery", instanceManager: "karpenter" });
  const launched = (state, pool = nodes.name) => ({ state, tags: { "karpenter.sh/nodepool": pool } });
  instances.set("i-a", launched("running")).set("i-b", launched("terminated")).set("i-c", launched("running", "other"));
  group.AutoScalingGroupName = "another";

  expect(await each("isStale")).toEqual({ "i-a": false });
  expect(await read()).toMatchObject({ exists: true, desired: 2, problem: expect.stringContaining("nodeclaims") });
});

it("discards a warm pool's stale instances before the group needs one", async () => {
  await reopen({ warmPool: { minSize: 2 } });
  group.WarmPoolConfiguration = { MinSize: 2 };
  for (const [id, version] of [
    ["i-warm-old", "1"],
    ["i-warm-new", "2"],
  ]) {
    launch(id, version, { state: "stopped" });
    group.Instances.pop();
    instances.get(id).tags["aws:autoscaling:groupName"] = group.AutoScalingGroupName;
  }

  await machines.terminate(await machine("i-old"));

  expect(changes()).toEqual(["TerminateInstances", "TerminateInstanceInAutoScalingGroup"]);
  expect(["i-warm-old", "i-warm-new"].map((id) => instances.get(id).state)).toEqual(["shutting-down", "stopped"]);
});
