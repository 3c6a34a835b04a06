import type { OperatorPermissions } from "../../cloud.js";

const compute = (permissions: string): string[] => permissions.split(" ").map((name) => `compute.${name}`);

const LOAD_BALANCER_PARTS = [
  "addresses",
  "forwardingRules",
  "healthChecks",
  "httpHealthChecks",
  "instanceGroups",
  "regionBackendServices",
  "targetPools",
];

/** A test fails for a permission that the code in this folder names and this table lacks. */
export const operatorPermissions: readonly OperatorPermissions[] = [
  { task: "Every command: the store", read: ["storage.objects.get"], write: [] },
  // Replacing an earlier request deletes it.
  { task: "`restore etcd`, `rotate`", read: [], write: ["storage.objects.create", "storage.objects.delete"] },
  {
    task: "`restore etcd --wait`",
    read: compute("disks.list forwardingRules.list globalForwardingRules.list"),
    write: [],
  },
  {
    task: "`status`, `backup`, and the commands that replace instances",
    read: compute("instanceGroupManagers.get instanceGroupManagers.list instances.getSerialPortOutput instances.list"),
    write: compute("instanceGroupManagers.update zoneOperations.get"),
  },
  {
    task: "`rolling-update` with surge",
    read: [],
    write: compute("instances.delete instances.get instances.setLabels"),
  },
  {
    task: "`delete cluster`: instances",
    read: compute("instanceGroupManagers.list instances.list"),
    write: compute(
      "instanceGroupManagers.update instances.delete globalOperations.get regionOperations.get zoneOperations.get",
    ),
  },
  {
    task: "`delete cluster`: load balancers",
    read: LOAD_BALANCER_PARTS.map((part) => `compute.${part}.list`),
    write: [...LOAD_BALANCER_PARTS.map((part) => `compute.${part}.delete`), "compute.addresses.deleteInternal"],
  },
  {
    task: "`delete cluster`: the network",
    read: compute("firewalls.list routes.list"),
    write: compute("firewalls.delete networks.updatePolicy routes.delete"),
  },
  {
    task: "`delete cluster`: disks, deleted only with `--delete-volumes`",
    read: compute("disks.list"),
    write: compute("disks.delete"),
  },
  { task: "`delete cluster`: the store", read: ["storage.objects.list"], write: ["storage.objects.delete"] },
];
