import type { OperatorPermissions } from "../../cloud.js";

const nova = (...rules: string[]): string[] => rules.map((rule) => `os_compute_api:${rule}`);
const LIST_BALANCERS = "os_load-balancer_api:loadbalancer:get_all";
const DELETE_SERVERS = nova("servers:delete", "servers:show", "os-deferred-delete:force");

/** The services' policy rules. A test fails for one that the code in this folder names and this table lacks. */
export const operatorPermissions: readonly OperatorPermissions[] = [
  { task: "`create cluster` in an existing network", read: ["get_network", "get_subnet"], write: [] },
  { task: "`restore etcd --wait`", read: ["volume:get_all", LIST_BALANCERS, "get_floatingip"], write: [] },
  {
    task: "`status`, `backup`, and the commands that replace instances",
    read: nova("servers:detail", "os-console-output"),
    write: [...DELETE_SERVERS, "get_port", "delete_port"],
  },
  { task: "`delete cluster`: servers", read: nova("servers:detail"), write: DELETE_SERVERS },
  {
    task: "`delete cluster`: load balancers",
    read: [LIST_BALANCERS, "get_floatingip", "get_security_group"],
    write: ["os_load-balancer_api:loadbalancer:delete", "delete_floatingip", "delete_security_group", "update_port"],
  },
  {
    task: "`delete cluster`: routes",
    read: ["get_port", "get_router"],
    write: ["remove_extraroutes", "update_router"],
  },
  {
    task: "`delete cluster`: volumes and their snapshots, deleted only with `--delete-volumes`",
    read: ["volume:get_all", "volume:get_all_snapshots"],
    write: ["volume:delete", "volume:delete_snapshot"],
  },
];
