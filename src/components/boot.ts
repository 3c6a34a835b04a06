import { ADDONS_KEY, addonsText, type DeployValues } from "../boot/addons.js";
import { groupBundle, sharedBundles } from "../boot/bundles.js";
import { DEPLOYMENT_KEY, type Deployment, deploymentText } from "../boot/deployment.js";
import { type ListedMachine, MACHINE_LIST_KEY, machineListText } from "../boot/machine-list.js";
import type { Adapter } from "../boot/program.js";
import { userData } from "../boot/user-data.js";
import type { Handle } from "../graph/builder.js";
import type { Text } from "../graph/value.js";
import type { Group, Topology } from "../model/topology.js";

export interface GroupBoot {
  readonly userData: Text | null;
  /** What the user data fetches. */
  readonly objects: readonly Handle[];
}

export interface Boot<Scope> {
  /** Puts one group's files in the store. */
  ofGroup(scope: Scope, group: Group): GroupBoot;
  /** For a cloud with standalone machines: lists them all in the store. */
  recordMachines(machines: readonly ListedMachine[]): void;
  /** Puts the add-ons in the store, once the resources in `after`, which they use, exist. */
  addAddons(values: DeployValues, after: readonly Handle[]): void;
}

/** For a graph that is built `withoutBoot`. */
export const noBoot: Boot<unknown> = {
  ofGroup: () => ({ userData: null, objects: [] }),
  recordMachines: () => {},
  addAddons: () => {},
};

/** A cloud's part in booting. */
export interface BootStore<Scope> {
  readonly adapter: Adapter;
  readonly bucket: Text;
  /** Holds the objects that groups share. */
  readonly scope: Scope;
  /** The object must be written only once those in `after` are. */
  put(
    scope: Scope,
    name: readonly string[],
    object: { key: string; content: Text; contentType: string },
    after: readonly Handle[],
  ): Handle;
  describe(): Deployment;
  /**
   * The deployment's ID, for a cloud that chooses a master's address when it creates the machine. `describe` is then
   * first called by `addAddons`, so the deployment is written after the masters exist.
   */
  readonly deploymentId?: Text;
  /** For a cloud with standalone machines: the variables that give a group its credentials. */
  credentials?(group: Group): Readonly<Record<string, Text>>;
}

export function addBootObjects<Scope>(topology: Topology, store: BootStore<Scope>): Boot<Scope> {
  const add = (
    scope: Scope,
    name: readonly string[],
    { key, content }: { key: string; content: Text },
    after: readonly Handle[] = [],
  ): Handle => {
    const contentType = key.endsWith(".json") ? "application/json" : "text/plain; charset=utf-8";
    return store.put(scope, name, { key: topology.store.prefix + key, content, contentType }, after);
  };

  const shared = sharedBundles(topology, store.adapter).map((bundle) => ({
    ...bundle,
    object: add(store.scope, bundle.name, bundle),
  }));
  const addDeployment = (): Deployment & { readonly object: Handle } => {
    const described = store.describe();
    const content = deploymentText(described, topology);
    return { ...described, object: add(store.scope, ["deployment"], { key: DEPLOYMENT_KEY, content }) };
  };
  const early = store.deploymentId === undefined ? addDeployment() : { id: store.deploymentId };
  const deployment = "object" in early ? [early.object] : [];

  const addAddons: Boot<Scope>["addAddons"] = (values, after) => {
    const { name, region, network } = topology;
    const described = "object" in early ? early : addDeployment();
    const own = {
      deployment: described.id,
      "cluster.name": name,
      "cluster.region": region,
      "network.cidr": network.cidr,
    };
    const addresses = described.slots.map(({ name, address }) => [`address.${name}`, address] as const);
    const content = addonsText(topology, new Map([...Object.entries(own), ...addresses, ...values]));
    add(store.scope, ["addons"], { key: ADDONS_KEY, content }, after);
  };

  const ofGroup: Boot<Scope>["ofGroup"] = (scope, group) => {
    if (group.role === "bastion") return { userData: userData(topology, group, null), objects: [] };
    const used = shared.filter(({ isFor }) => isFor(group));
    const own = groupBundle(topology, group, used);
    return {
      userData: userData(topology, group, {
        adapter: store.adapter,
        bucket: store.bucket,
        deployment: early.id,
        bundle: own,
        credentials: store.credentials?.(group),
      }),
      // The loader tells whose bundle this is from the deployment, so that is written first if it can be.
      objects: [add(scope, ["group", group.name], own, deployment), ...deployment, ...used.map(({ object }) => object)],
    };
  };
  const recordMachines: Boot<Scope>["recordMachines"] = (machines) => {
    add(store.scope, ["machines"], { key: MACHINE_LIST_KEY, content: machineListText(machines) });
  };
  return { ofGroup, recordMachines, addAddons };
}
