import type { OperatorPermissions } from "../../cloud.js";

/** The scopes of the API token, and the Spaces key's access. A test fails for a scope that the code names and this lacks. */
export const operatorPermissions: readonly OperatorPermissions[] = [
  { task: "`create cluster --vpc` without `--network-cidr`", read: ["vpc:read"], write: [] },
  { task: "Every other command: the Spaces key, on both buckets", read: ["read"], write: [] },
  { task: "`restore etcd`, `rotate`, `delete cluster`: that key", read: [], write: ["readwrite"] },
  { task: "`restore etcd --wait`", read: ["block_storage:read", "load_balancer:read"], write: [] },
  { task: "`status` and `backup`", read: ["droplet:read", "tag:read"], write: [] },
  {
    task: "The commands that replace instances, besides what the apply needs",
    read: ["droplet:read", "tag:read"],
    write: ["block_storage:read", "droplet:delete"],
  },
  {
    task: "`delete cluster`: droplets and load balancers",
    read: ["droplet:read", "load_balancer:read", "tag:read"],
    write: ["droplet:delete", "load_balancer:delete"],
  },
  {
    task: "`delete cluster`: volumes and their snapshots, deleted only with `--delete-volumes`",
    read: ["block_storage:read", "snapshot:read", "tag:read"],
    write: ["block_storage:delete", "image:delete", "snapshot:delete"],
  },
];
