import { type Command, Option } from "commander";
import type { DeleteOptions, RestoreOptions, RollOptions } from "../../operate/commands.js";
import type { LoadOptions } from "../../workspace/load.js";
import { clusterCommand, examples } from "../declare.js";
import { collect, rewriteWords, withOptionalDuration } from "../go-flags.js";
import type { KubeconfigOptions } from "./kubeconfig.js";
import type { StatusFlags } from "./run.js";

export const DEFAULT_LIFETIME = "18h";
const DEFAULT_WAIT = "15m";

/** The commands that act on a deployed cluster. */
export function addOperatingCommands(program: Command): void {
  addExport(program);
  addStatus(program);
  addRollingUpdate(program);
  addRestore(program);
  addDelete(program);
}

function addExport(program: Command): void {
  const group = program.command("export").description("get access to a deployed cluster");
  const command = clusterCommand(group, "kubeconfig")
    .alias("kubecfg")
    .description("add a short-lived administrator's credential, or an OIDC or IAM login, to your kubeconfig")
    .option("--admin [lifetime]", "how long the credential lasts, such as 30m or 8h", DEFAULT_LIFETIME)
    .addOption(
      new Option("--oidc", "sign in with the cluster's OIDC issuer; the file gets no secret").conflicts("admin"),
    )
    .addOption(
      new Option("--iam", "sign in with your cloud credentials; the file gets no secret").conflicts(["admin", "oidc"]),
    )
    .option("--server <url>", "reach the API here, such as through a tunnel (default: the deployed endpoint)")
    .option("--kubeconfig <file>", "the file to change (default: $KUBECONFIG, or ~/.kube/config)")
    .addHelpText(
      "after",
      examples(
        "export kubeconfig prod.example.com",
        "export kubeconfig prod.example.com --oidc",
        "export kubeconfig prod.example.com --admin=1h --server https://localhost:8443",
      ),
    )
    .action(async (name: string, paths: string[], options: KubeconfigOptions) =>
      (await import("./kubeconfig.js")).exportKubeconfig(name, paths, options),
    );
  rewriteWords(command, (words) => withOptionalDuration(words, "--admin", DEFAULT_LIFETIME));
}

function addStatus(program: Command): void {
  const command = clusterCommand(program, "status")
    .description("show a deployed cluster's machines, etcd, certificates and backup; exit with 2 if it is unhealthy")
    .option("--wait [duration]", `wait this long for it to become healthy (default: ${DEFAULT_WAIT})`)
    .option("--server <url>", "reach the API here, such as through a tunnel (default: the deployed endpoint)")
    .addOption(new Option("-o, --output <format>", "how to print it").choices(["table", "json"]).default("table"))
    .addHelpText(
      "after",
      examples("status prod.example.com", "status prod.example.com --wait=10m", "status prod.example.com -o json"),
    )
    .action(async (name: string, paths: string[], options: StatusFlags) =>
      (await import("./run.js")).status(name, paths, options),
    );
  rewriteWords(command, (words) => withOptionalDuration(words, "--wait", DEFAULT_WAIT));
}

function addRollingUpdate(program: Command): void {
  clusterCommand(program, "rolling-update")
    .description("replace a deployed cluster's stale machines, a few at a time")
    .option("-y, --yes", "replace them; without this, nothing is changed")
    .option("--instance-group <names>", "only these groups", collect)
    .addOption(new Option("--group <names>").argParser(collect).hideHelp())
    .option("--instance-group-roles <roles>", "only groups of these roles: bastion, master, node", collect)
    .option("--force", "also replace machines that are not stale")
    .option("--allow-outage", "accept that the API is down while one of fewer than three masters is replaced")
    .option("--cloudonly", "terminate one named master with no drain and no check of etcd")
    .option("--delete-emptydir-data", "also evict pods that have emptyDir volumes")
    .option("--delete-unmanaged-pods", "also evict pods that have no controller")
    .option("--validation-timeout <duration>", "how long to wait for health before each step", "15m")
    .option("--drain-timeout <duration>", "how long to wait for a node to drain", "15m")
    .option("--post-drain-delay <duration>", "the pause after a drain, for connections to close", "5s")
    .option("--server <url>", "reach the API here, such as through a tunnel")
    .addHelpText(
      "after",
      examples(
        "rolling-update prod.example.com",
        "rolling-update prod.example.com --yes",
        "rolling-update prod.example.com --instance-group nodes --force --yes",
      ),
    )
    .action(async (name: string, paths: string[], options: RollOptions & LoadOptions) =>
      (await import("./run.js")).rollingUpdate([name, ...paths], options),
    );
}

function addRestore(program: Command): void {
  const group = program.command("restore").description("restore a deployed cluster's data");
  clusterCommand(group, "etcd")
    .description("list the snapshots of etcd, and ask the masters to restore one")
    .option("--snapshot <name>", "the one to restore (default: the newest)")
    .option("--discard-data", "also restore masters that still have data, and so undo all that came after the snapshot")
    .option("-y, --yes", "make the request; without this, nothing is changed")
    .addHelpText(
      "after",
      examples(
        "restore etcd prod.example.com",
        "restore etcd prod.example.com --yes",
        "restore etcd prod.example.com --snapshot 20260801T120000Z --discard-data --yes",
      ),
    )
    .action(async (name: string, paths: string[], options: RestoreOptions & LoadOptions) =>
      (await import("./run.js")).restoreEtcd(name, paths, options),
    );
}

function addDelete(program: Command): void {
  const group = program.command("delete").description("delete a deployed cluster");
  clusterCommand(group, "cluster")
    .description("terminate the machines, and delete the cloud resources that Kubernetes created")
    .option("--delete-volumes", "also delete the volumes of its PersistentVolumeClaims")
    .option("--delete-backups", "also delete the backups of etcd")
    .option("-y, --yes", "delete; without this, nothing is changed")
    .addHelpText(
      "after",
      examples(
        "delete cluster prod.example.com",
        "delete cluster prod.example.com --yes",
        "delete cluster prod.example.com --delete-volumes --delete-backups --yes",
      ),
    )
    .action(async (name: string, paths: string[], options: DeleteOptions & LoadOptions) =>
      (await import("./run.js")).deleteCluster(name, paths, options),
    );
}
