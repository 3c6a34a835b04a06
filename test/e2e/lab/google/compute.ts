import type { Manager } from "./applied.js";
import type { Authorize } from "./iam.js";
import { type Instance, project } from "./instance.js";
import type { Managers } from "./managers.js";
import type { Answer } from "./storage.js";

export interface Request {
  /** Such as projects/PROJECT/zones/ZONE/instances. */
  readonly path: string;
  readonly query: URLSearchParams;
  readonly body: string;
  readonly isDeletion: boolean;
}

const PATH = new RegExp(
  `^projects/${project}/zones/([^/]+)/(instances|instanceGroupManagers)(?:/([^/]+))?(?:/(\\w+))?$`,
);
const DONE = { name: "operation-1", status: "DONE" };

/** The calls to Compute Engine that masters and the operating commands make. */
export async function answerCompute(managers: Managers, request: Request, authorize: Authorize): Promise<Answer> {
  const [, zone, collection, name, method] = PATH.exec(request.path) ?? [];
  if (!collection) throw new Error(`The lab does not serve ${request.path}`);
  const instances = managers.instances.filter(({ manager }) => manager.zone === zone);
  const manager = managers.all().find((each) => each.zone === zone && each.name === name);
  const instance = instances.find((each) => each.name === name);
  const verb = request.isDeletion ? "delete" : method === undefined ? (name === undefined ? "list" : "get") : "update";
  authorize(`compute.${collection}.${verb}`, request.path);

  const describe = (each: Instance) => ({
    ...described(each),
    labels: managers.labels.get(each),
    labelFingerprint: "f",
  });
  let found: object | undefined;
  if (collection === "instanceGroupManagers") found = manager && callManager(managers, manager, method, request);
  else if (name === undefined) found = { items: instances.map(describe) };
  else if (request.isDeletion && instance) {
    managers.deleteAbandoned(instance);
    found = DONE;
  } else if (method === "setLabels" && instance) {
    managers.labels.set(instance, JSON.parse(request.body).labels);
    found = DONE;
  } else if (method === "serialPort") found = instance && { contents: await instance.machine?.console() };
  else found = instance && describe(instance);
  const error = { code: 404, message: `The resource '${request.path}' was not found` };
  return { status: found ? 200 : 404, body: JSON.stringify(found ?? { error }) };
}

function callManager(managers: Managers, manager: Manager, method: string | undefined, request: Request): object {
  const members = managers.membersOf(manager);
  const { instances = [] } = JSON.parse(request.body || "{}");
  const named = () => members.filter(({ name }) => instances.includes(`zones/${manager.zone}/instances/${name}`));
  switch (method) {
    case undefined: {
      const { name, baseName, template } = manager;
      const versions = [{ instanceTemplate: template }];
      return { name, baseInstanceName: baseName, targetSize: managers.targetSize(manager), versions };
    }
    case "listManagedInstances":
      return {
        managedInstances: members.map(({ name, action, instance }) => ({
          name,
          currentAction: action,
          instanceStatus: instance && "RUNNING",
          version: { instanceTemplate: (action === "RECREATING" || !instance ? manager : instance.manager).template },
        })),
      };
    case "createInstances":
      for (const { name } of instances) managers.create(manager, name);
      return DONE;
    case "applyUpdatesToInstances":
      for (const member of named()) member.action = "RECREATING";
      return DONE;
    case "deleteInstances":
      for (const member of named()) managers.delete(manager, member);
      return DONE;
    case "abandonInstances":
      for (const member of named()) managers.abandon(manager, member);
      return DONE;
    case "resize":
      managers.resize(manager, Number(request.query.get("size")));
      return DONE;
    default:
      throw new Error(`The lab does not serve ${request.path}`);
  }
}

function described({ name, address, manager, created }: Instance): object {
  return {
    kind: "compute#instance",
    name,
    status: "RUNNING",
    creationTimestamp: created,
    lastStartTimestamp: created,
    networkInterfaces: [{ networkIP: address }],
    metadata: { items: Object.entries(manager.metadata).map(([key, value]) => ({ key, value })) },
  };
}
