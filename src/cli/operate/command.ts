import { Argument, type Command, Option } from "commander";
import type {
  BackupOptions,
  DeleteOptions,
  RestoreOptions,
  RollOptions,
  RotateOptions,
} from "../../operate/commands.js";
import type { Phase, Subject } from "../../operate/keys/progress.js";
import { TERRAFORM_OUT } from "../../workspace/layout.js";
import type { LoadOptions } from "../../workspace/load.js";
import { CLUSTER_NAME, clusterCommand, examples, withManifests } from "../declare.js";
import { collect, rewriteWords, withOptionalDuration } from "../go-flags.js";
import type { KubeconfigOptions } from "./kubeconfig.js";
import type { InstanceFlags, StatusFlags } from "./run.js";

export const DEFAULT_LIFETIME = "18h";
const DEFAULT_WAIT = "15m";
// Written out, so that --help loads no schema.
const SUBJECTS: readonly Subject[] = ["ca", "service-account-key", "encryption-key", "all"];
const PAUSES: readonly Phase[] = ["trust", "switch"];

/** The commands that act on a deployed cluster. */
export function addOperatingCommands(program: Command): void {
  addExport(program);
  addStatus(program);
  addRollingUpdate(program);
  addRotate(program);
  addBackup(program);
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

function applying(command: Command): Command {
  return command
    .option(
      "--apply-command <command>",
      "on a cloud without scaling groups, the command that makes a deleted machine again (default: Terraform)",
    )
    .option("--out <dir>", `on such a cloud, run Terraform in <dir>/<cluster> (default: ${TERRAFORM_OUT})`);
}

function replacingMachines(command: Command): Command {
  return applying(command)
    .option("--allow-outage", "accept that the API is down while one of fewer than three masters is replaced")
    .option("--skip-backup", "take no snapshot of etcd before the first master")
    .option("--delete-emptydir-data", "also evict pods that have emptyDir volumes")
    .option("--delete-unmanaged-pods", "also evict pods that have no controller")
    .option("--validation-timeout <duration>", "how long to wait for health before each step", "15m")
    .option("--drain-timeout <duration>", "how long to wait for a node to drain", "15m")
    .option("--post-drain-delay <duration>", "the pause after a drain, for connections to close", "5s")
    .option("--server <url>", "reach the API here, such as through a tunnel");
}

function addRollingUpdate(program: Command): void {
  const command = clusterCommand(program, "rolling-update")
    .description("replace a deployed cluster's stale machines, a few at a time")
    .option("-y, --yes", "replace them; without this, nothing is changed")
    .option("--instance-group <names>", "only these groups", collect)
    .addOption(new Option("--group <names>").argParser(collect).hideHelp())
    .option("--instance-group-roles <roles>", "only groups of these roles: bastion, master, node", collect)
    .option("--force", "also replace machines that are not stale")
    .option("--cloudonly", "terminate one named master with no drain and no check of etcd")
    .addOption(
      new Option(
        "--list",
        "only print the stale and detached instances; this needs no keys or Kubernetes API",
      ).conflicts(["yes", "force", "cloudonly"]),
    );
  replacingMachines(command)
    .addHelpText(
      "after",
      examples(
        "rolling-update prod.example.com",
        "rolling-update prod.example.com --yes",
        "rolling-update prod.example.com --instance-group nodes --force --yes",
        "rolling-update prod.example.com --apply-command 'pulumi up --refresh --yes' --yes",
      ),
    )
    .action(async (name: string, paths: string[], options: RollOptions & LoadOptions) =>
      (await import("./run.js")).rollingUpdate([name, ...paths], options),
    );
}

function addRotate(program: Command): void {
  const keys = new Argument("<keys>", "which to replace").choices(SUBJECTS);
  const command = withManifests(program.command("rotate").addArgument(keys).argument("<name>", CLUSTER_NAME))
    .description("replace a deployed cluster's CAs or keys: trust both, switch, then distrust the old")
    .option("-y, --yes", "rotate, or go on rotating; without this, nothing is changed")
    .addOption(new Option("--until <phase>", "stop after this phase").choices(PAUSES));
  replacingMachines(command)
    .addHelpText(
      "after",
      examples(
        "rotate ca prod.example.com",
        "rotate all prod.example.com --until switch --yes",
        "rotate encryption-key prod.example.com --yes",
      ),
    )
    .action(async (subject: Subject, name: string, paths: string[], options: RotateOptions & LoadOptions) =>
      (await import("./run.js")).rotate(name, paths, { ...options, subject }),
    );
}

function addBackup(program: Command): void {
  clusterCommand(program, "backup")
    .description("take a snapshot of a deployed cluster's etcd now, and wait until it is stored and copied")
    .option("--timeout <duration>", "how long to wait", DEFAULT_WAIT)
    .option("--server <url>", "reach the API here, such as through a tunnel")
    .addHelpText("after", examples("backup prod.example.com"))
    .action(async (name: string, paths: string[], options: BackupOptions & LoadOptions) =>
      (await import("./run.js")).backUp(name, paths, options),
    );
}

function addRestore(program: Command): void {
  const group = program.command("restore").description("restore a deployed cluster's data");
  const command = clusterCommand(group, "etcd")
    .description("list the snapshots of etcd, and ask the masters to restore one")
    .option("--snapshot <name>", "the one to restore (default: the newest)")
    .option("--discard-data", "also restore masters that still have data, and so undo all that came after the snapshot")
    .option("--from-copy", "take it from the second bucket, such as a lost cluster's")
    .option("--deployment <id>", "with --from-copy, whose snapshot it is (default: the only earlier deployment's)")
    .option("-y, --yes", "make the request; without this, nothing is changed")
    .option(
      "--wait [duration]",
      `wait for the restore, and list the volumes and load balancers that are gone (default: ${DEFAULT_WAIT})`,
    )
    .option("--server <url>", "with --wait, reach the API here, such as through a tunnel");
  applying(command)
    .addHelpText(
      "after",
      examples(
        "restore etcd prod.example.com",
        "restore etcd prod.example.com --yes",
        "restore etcd prod.example.com --snapshot 20260801T120000Z --discard-data --yes",
        "restore etcd prod.example.com --from-copy --discard-data --yes --wait",
      ),
    )
    .action(async (name: string, paths: string[], options: RestoreOptions & LoadOptions) =>
      (await import("./run.js")).restoreEtcd(name, paths, options),
    );
  rewriteWords(command, (words) => withOptionalDuration(words, "--wait", DEFAULT_WAIT));
}

function addDelete(program: Command): void {
  const group = program.command("delete").description("delete a deployed cluster, or one of its instances");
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
  const instance = withManifests(
    group.command("instance").argument("<instance>", "its ID, which is also its Node's name"),
  )
    .description("drain and terminate one instance, and wait for its replacement")
    .requiredOption("--name <name>", CLUSTER_NAME)
    .option("-y, --yes", "delete it; without this, nothing is changed");
  replacingMachines(instance)
    .addHelpText("after", examples("delete instance i-0123456789abcdef0 --name prod.example.com --yes"))
    .action(async (id: string, paths: string[], options: InstanceFlags) =>
      (await import("./run.js")).deleteInstance(paths, { ...options, instance: id }),
    );
}
