import * as z from "zod";
import { parseJson } from "../../../base/json.js";
import type { Machine, Machines } from "../../../operate/machines.js";
import { awaitGone, type Server, standaloneMachines } from "../../standalone/operate/machines.js";
import type { OpenStackTopology } from "../facts.js";
import { clusterTag, portName, ROLE_NAMES, SERVER_METADATA } from "../names.js";
import { OpenStack } from "./client.js";
import { type ItemOf, PORTS, SERVERS } from "./collections.js";
import { openSwiftStore } from "./store.js";

export interface NovaServer extends Server {
  readonly uuid: string;
  readonly isMaster: boolean;
}

/** The boot program names a Node after its server and this much of the server's UUID. */
const ID_LENGTH = 8;
const CONSOLE_LINES = 500;

/** By Nova's status. A server in any other, such as SHUTOFF, PAUSED, SHELVED, RESCUE or ERROR, is stopped. */
const STATES: Readonly<Record<string, Machine["state"]>> = {
  ACTIVE: "running",
  MIGRATING: "running",
  PASSWORD: "running",
  VERIFY_RESIZE: "running",
  BUILD: "starting",
  REBOOT: "starting",
  HARD_REBOOT: "starting",
  REBUILD: "starting",
  RESIZE: "starting",
  REVERT_RESIZE: "starting",
  DELETED: "leaving",
  SOFT_DELETED: "leaving",
};

export async function openOpenStackMachines(topology: OpenStackTopology): Promise<Machines> {
  const cloud = await OpenStack.open(topology);
  return standaloneMachines<NovaServer>(topology, await openSwiftStore(topology), {
    list: () => serversOf(cloud, topology.name),
    remove: (server) => deleteServer(cloud, server),
    release: async (name, role) => (role === "master" ? undefined : deletePort(cloud, topology.name, name)),
    async consoleOutput({ uuid }) {
      const body = { "os-getConsoleOutput": { length: CONSOLE_LINES } };
      const call = { ...actionOn(uuid), body, rule: "os_compute_api:os-console-output" };
      // Nova answers 409 before the server has a host, and 501 where the hypervisor keeps no log.
      const { status, text } = await cloud.call(call, 404, 409, 501);
      if (status !== 200) return undefined;
      return cloud.parse(call, parseJson(text), z.object({ output: z.string().nullable() })).output || undefined;
    },
    close: () => {},
  });
}

export async function serversOf(cloud: OpenStack, cluster: string): Promise<NovaServer[]> {
  return (await cloud.list(SERVERS))
    .filter(({ metadata }) => metadata[SERVER_METADATA.cluster] === cluster)
    .map(serverOf);
}

function serverOf(found: ItemOf<typeof SERVERS>): NovaServer {
  const { id: uuid, name, status, created, metadata, addresses, fault } = found;
  const fixed = Object.values(addresses)
    .flat()
    .find((each) => each.version === 4 && each["OS-EXT-IPS:type"] !== "floating");
  const isLeaving = found["OS-EXT-STS:task_state"].endsWith("deleting");
  return {
    uuid,
    name,
    created,
    id: `${name}-${uuid.slice(0, ID_LENGTH)}`,
    providerId: `openstack:///${uuid}`,
    address: fixed?.addr,
    state: isLeaving ? "leaving" : (STATES[status] ?? "stopped"),
    failure: status === "ERROR" && !isLeaving ? reasonOf(fault?.message) : undefined,
    stamp: metadata[SERVER_METADATA.template],
    isMaster: metadata[SERVER_METADATA.role] === ROLE_NAMES.master,
  };
}

function reasonOf(message = ""): string {
  return message.replace(/[.\s]+$/, "") || "Nova gives no reason";
}

/** Some sites keep a deleted server for a while, with its ports and volumes, unless its deletion is forced. */
export async function deleteServer(cloud: OpenStack, { id, uuid }: NovaServer): Promise<void> {
  const path = `/servers/${uuid}`;
  await cloud.call({ service: "Nova", method: "DELETE", path, rule: "os_compute_api:servers:delete" }, 404);
  const call = { service: "Nova", method: "GET", path, rule: "os_compute_api:servers:show" } as const;
  return awaitGone(id, async () => {
    const { status, text } = await cloud.call(call, 404);
    if (status === 404) return true;
    const { server } = cloud.parse(call, parseJson(text), z.object({ server: SERVERS.item }));
    if (server.status === "SOFT_DELETED") {
      const rule = "os_compute_api:os-deferred-delete:force";
      await cloud.call({ ...actionOn(uuid), body: { forceDelete: null }, rule }, 404, 409);
    }
    return server.status === "DELETED";
  });
}

/**
 * A port cannot move, so the next apply makes a new one in the subnet that the group has by then. Neutron lets a member
 * delete it only once Nova has let go of it.
 */
async function deletePort(cloud: OpenStack, cluster: string, machine: string): Promise<void> {
  for (const { id, tags, device_id } of await cloud.list(PORTS, { name: portName(machine) })) {
    if (!tags.includes(clusterTag(cluster)) || device_id !== "") continue;
    await cloud.call({ service: "Neutron", method: "DELETE", path: `/ports/${id}`, rule: "delete_port" }, 404);
  }
}

function actionOn(uuid: string): { service: "Nova"; method: "POST"; path: string } {
  return { service: "Nova", method: "POST", path: `/servers/${uuid}/action` };
}
