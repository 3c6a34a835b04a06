import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ADDONS_KEY, addonsText, type DeployValues } from "../../../src/boot/addons.js";
import type { Topology } from "../../../src/model/topology.js";
import type { ApiServer } from "./api-server.js";
import { attempt, type Outcome } from "./command.js";
import { repository, scratchFolder } from "./workspace.js";

// kubectl stands in for curl, which would need the master's certificates. The store's lock is always free.
const SCRIPT = `source "$1/common.sh"; RUN_DIR=$PWD
  for part in "$1"/{api,facts}.sh "$1"/master/{addon*,charts}.sh; do source "$part"; done
  CLUSTER_NAME=$2 DEPLOYMENT_ID=d API_NAME=api KUBERNETES=$3
  take_lock() { :; }; release_lock() { :; }; stored_version() { echo "$KUBERNETES"; }
  store_get() { cp "store/$1" "$2"; }
  call_api() { kubectl get --raw "/$2" 2>errors || grep --quiet NotFound errors; }
  apply_object() { kubectl -n kube-system apply --server-side --force-conflicts -f - >/dev/null; }
  kubectl -n kube-system create configmap keelson --from-literal settings=any &>/dev/null || true`;

/** Runs the boot program's pass over the add-ons as a new master, which has only what the cluster remembers. */
export function syncAddons(
  { env }: ApiServer,
  topology: Topology,
  { values = new Map(), command = "sync_addons" }: { values?: DeployValues; command?: string } = {},
): Promise<Outcome> {
  const cwd = scratchFolder("master");
  mkdirSync(join(cwd, "store/config/masters"), { recursive: true });
  writeFileSync(
    join(cwd, "store", ADDONS_KEY),
    String(addonsText(topology, new Map([...values, ["deployment", "d"]]))),
  );
  const args = [join(repository, "src/boot/program"), topology.name, topology.kubernetesVersion];
  return attempt("bash", ["-c", `${SCRIPT}\n${command}`, "bash", ...args], { cwd, env });
}
