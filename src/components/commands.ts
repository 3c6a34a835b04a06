import type { Fleet, GroupRequest, MasterRequest, Plan, ZoneRequest } from "../add/request.js";
import { InputError, type Place } from "../base/problems.js";
import type { ImageList } from "../model/images/list.js";
import type {
  BackupOptions,
  DeleteOptions,
  InstanceOptions,
  Login,
  LoginOptions,
  RestoreOptions,
  RollOptions,
  RotateOptions,
  StatusOptions,
  Terminal,
} from "../operate/commands.js";

/** Why something cannot be done for a cluster, and what to do instead. */
export interface Refusal {
  readonly message: string;
  readonly remedy: string;
}

type Operation<Options, Result = void> = (options: Options, terminal: Terminal) => Promise<Result>;

/** The commands that differ by kind, for one cluster. Each is implemented, or says why it does not apply. */
export interface Commands {
  readonly addGroup: ((request: GroupRequest, fleet: Fleet) => Plan) | Refusal;
  readonly addZone: ((request: ZoneRequest, fleet: Fleet) => Plan) | Refusal;
  readonly addMaster: ((request: MasterRequest, fleet: Fleet) => Plan) | Refusal;
  /** The documents that a group's machines boot with; by default, a master's. */
  readonly getKubeadm: ((group: string | undefined) => object[]) | Refusal;
  readonly getImages: (() => ImageList) | Refusal;

  // The rest act on a deployed cluster. Their code is imported only when they run.
  /** For `export kubeconfig`. */
  readonly adminLogin: ((options: LoginOptions) => Promise<Login>) | Refusal;
  /** For `export kubeconfig --oidc`. */
  readonly oidcLogin: ((options: LoginOptions) => Promise<Login>) | Refusal;
  /** For `export kubeconfig --iam`. */
  readonly iamLogin: ((options: LoginOptions) => Promise<Login>) | Refusal;
  /** Says whether the cluster is healthy. */
  readonly status: Operation<StatusOptions, boolean> | Refusal;
  readonly rollingUpdate: Operation<RollOptions> | Refusal;
  readonly deleteInstance: Operation<InstanceOptions> | Refusal;
  readonly rotate: Operation<RotateOptions> | Refusal;
  readonly backUp: Operation<BackupOptions> | Refusal;
  readonly restoreEtcd: Operation<RestoreOptions> | Refusal;
  readonly deleteCluster: Operation<DeleteOptions> | Refusal;
}

export function isRefusal(command: object): command is Refusal {
  return typeof command !== "function";
}

/** The command's implementation. Throws its refusal as an `InputError` at `place`. */
export function applicable<Run extends (...args: never) => unknown>(command: Run | Refusal, place: Place): Run {
  if (typeof command === "function") return command;
  throw InputError.at(place, command.message, command.remedy);
}
