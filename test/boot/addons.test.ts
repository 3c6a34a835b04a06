import { expect, test } from "vitest";
import { bundle, jsonFile } from "../../src/boot/bundle.js";
import { machine, useMachines } from "./harness/machine.js";

useMachines();

const CLUSTER = "demo.example.com";

// Files answer for the API server, and an add-on fails while a file has its name.
const STAND_INS = `CLUSTER_NAME=${CLUSTER} DEPLOYMENT_ID=d
  read_config_map() { if [[ $1 == keelson ]]; then echo settings; elif [[ -e state ]]; then cat state; fi; }
  stored_version() { cat version; }
  apply_object() { jq -j .data.state >state.new; command mv state.new state; }
  apply_addon() { echo "apply $1" >>steps; [[ ! -e broken/$1 ]] || fail "$1 is broken"; }
  remove_addon() { echo "remove $1" >>steps; }
  removed_addons() { [[ ! -e removed ]] || cat removed; }
  record take_lock release_lock`;

async function master() {
  const made = await machine({ setUp: STAND_INS, files: { version: "1.34.3" } });
  const store = (names, more = {}) => {
    const installed = names.map((name) => ({ name, version: "1.0.0", applied: "on-change" }));
    const wanted = { format: 1, cluster: CLUSTER, deployment: "d", kubernetesVersion: "1.34.3", installed, custom: [] };
    const file = jsonFile("addons/addons.json", { ...wanted, ...more });
    made.write("store/config/masters/addons.txt", bundle("addons", [file]).content);
  };
  const sync = async (time = 1000) => {
    const { status, stderr } = await made.run(`unset EPOCHSECONDS; EPOCHSECONDS=${time}; : >steps; sync_addons`);
    return { status, stderr, steps: made.read("steps").split("\n").filter(Boolean) };
  };
  return { ...made, store, sync };
}

test("a master applies the store's add-ons in order, once for each edit, and removes last", async () => {
  const { store, sync, write, calls } = await master();
  store(["first", "second"]);
  expect(await sync()).toMatchObject({ status: 0, steps: ["apply first", "apply second"] });
  const locks = calls().match(/take_lock/g).length;
  expect(await sync()).toEqual({ status: 0, stderr: "", steps: [] });
  expect(calls().match(/take_lock/g)).toHaveLength(locks);

  store(["second"]);
  write("removed", "first\n");
  expect((await sync()).steps).toEqual(["apply second", "remove first"]);
});

test("an edit waits until the masters run its minor version of Kubernetes", async () => {
  const { store, sync, write, json } = await master();
  store(["one"], { kubernetesVersion: "1.35.0" });
  expect(await sync()).toMatchObject({ status: 0, steps: [] });
  expect(json("state").waitingFor).toBe("1.35.0");

  write("version", "1.35.0");
  expect((await sync()).steps).toEqual(["apply one"]);
  expect(json("state").waitingFor).toBeNull();
});

test("one that fails holds up no other, leaves its error, and is tried ever less often", async () => {
  const { store, sync, write, json, bash } = await master();
  store(["bad", "good"]);
  write("broken/bad", "");
  expect(await sync()).toMatchObject({ status: 1, steps: ["apply bad", "apply good"] });
  expect(json("state").addons.map(({ error }) => error)).toEqual(["bad is broken", null]);
  expect((await sync()).steps).toEqual(["apply bad"]);

  write("state", { ...json("state"), failures: 11 });
  await sync();
  expect([json("state").retryAt, (await sync(1019)).steps]).toEqual([1020, []]);
  await bash("rm broken/bad");
  expect(await sync(1020)).toMatchObject({ status: 0, steps: ["apply bad"] });
  expect(json("state")).toMatchObject({ failures: 0, retryAt: null });
});

test("only those that are ensured are applied again, once in each interval", async () => {
  const { store, sync } = await master();
  store(["plain"], { custom: [{ name: "ensured", applied: "always" }], enforceSeconds: 300 });
  await sync(1000);
  expect([(await sync(1299)).steps, (await sync(1300)).steps, (await sync(1301)).steps]).toEqual([
    [],
    ["apply ensured"],
    [],
  ]);
});

test.each([
  [{ deployment: "copy" }, "another cluster's"],
  [{ cluster: "copy.example.com" }, "another cluster's"],
  [{ format: 2 }, "another version of Keelson"],
])("a store with %j changes nothing", async (more, reason) => {
  const { store, sync } = await master();
  store(["one"], more);
  expect(await sync()).toEqual({ status: 1, steps: [], stderr: expect.stringContaining(reason) });
});

test.each([
  ["https://charts.example.com", (name) => `${name} --repo https://charts.example.com`],
  ["oci://charts.example.com", (name) => `oci://charts.example.com/${name}`],
])("a chart's CRDs are established before it is installed from %s", async (repository, source) => {
  const steps = async (crdChart) => {
    const chart = { repository, name: "operator", version: "v1.2.3", crdChart, values: [] };
    const { run, read } = await machine({ files: { chart } });
    const { status } = await run(`install_helm() { :; }; helm() { echo "helm $*" >>"$ROOT/steps"; echo rendered; }
      kubectl() { echo "kubectl $1" >>steps; }; force_apply() { echo "apply $(cat)" >>steps; }
      install_chart release "$(<chart)" space digest`);
    expect(status).toBe(0);
    return read("steps").trim().split("\n");
  };
  const install = `helm upgrade --install release --version v1.2.3 --namespace space --create-namespace --labels keelson-digest=digest --reset-values --history-max 5 ${source("operator")}`;
  expect(await steps(null)).toEqual([install]);
  expect(await steps("crds")).toEqual([
    `helm template release --version v1.2.3 ${source("crds")}`,
    "apply rendered",
    "kubectl wait",
    install,
  ]);
});
