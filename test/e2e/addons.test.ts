import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { standaloneOptions } from "../addons/standalone-options.js";
import { compiled } from "../support/clusters.js";
import { syncAddons } from "./support/addon-master.js";
import { type ApiServer, apiServerIsInstalled, startApiServer } from "./support/api-server.js";
import { attempt, run } from "./support/command.js";
import { scratchFolder } from "./support/workspace.js";

const map = (name, by = "manifest", namespace = undefined) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, namespace },
  data: { by },
});
const ensured = (name, ...objects) => ({ name, ensure: true, objects });
/** A cluster with only these of the built-in add-ons. */
function resolved(edit, ...names) {
  const { topology } = compiled(({ spec }) => edit(spec));
  const installed = topology.addons.installed.filter(({ name }) => names.includes(name));
  return { ...topology, addons: { ...topology.addons, installed } };
}
const custom = (...customAddons) => resolved((spec) => Object.assign(spec.keelson, { customAddons }));

describe.skipIf(!apiServerIsInstalled)("add-ons on a real API server (needs the lab's programs)", () => {
  let server: ApiServer;
  beforeAll(async () => {
    server = await startApiServer("--allow-privileged");
  });
  afterAll(() => server?.stop());

  const kubectl = (line) => run("kubectl", line.split(" "), server);

  async function workloadsAccepted({ addons }) {
    const items = addons.installed.flatMap(({ objects }) => objects);
    const file = join(scratchFolder("objects"), "list.json");
    writeFileSync(file, JSON.stringify({ apiVersion: "v1", kind: "List", items }));
    const result = await attempt("kubectl", ["apply", "--server-side", "--dry-run=server", "-f", file], server);
    expect(result).toMatchObject({ status: 0, stderr: "" });
    return result.stdout.match(/^(deployment|daemonset)\./gm);
  }
  const authors = async (names) => kubectl(`get configmap ${names} --ignore-not-found -o jsonpath={..data.by}`);
  const edit = (name) => kubectl(`patch configmap ${name} --patch {"data":{"by":"user"}}`);

  const master = (topology, command = undefined) => syncAddons(server, topology, { command });
  const succeeds = async (...args) => {
    const outcome = await master(...args);
    expect(outcome, outcome.stderr).toMatchObject({ status: 0 });
  };

  test("an install-once add-on keeps what exists, and then stays edited or deleted", async () => {
    const once = (...more) => ({
      name: "once",
      ensure: false,
      objects: [map("earlier"), map("edited"), map("deleted"), ...more],
    });
    const addons = custom(once());
    await kubectl("create configmap earlier --from-literal by=user");
    await succeeds(addons);
    expect(await authors("earlier edited deleted")).toBe("user manifest manifest");

    await edit("edited");
    await kubectl("delete configmap deleted");
    await succeeds(custom(once(map("later"))));
    expect(await authors("edited deleted later")).toBe("user");
  });

  test("by default, one is applied again only when it is edited", async () => {
    const followed = (by) => ({ name: "followed", objects: [map("followed", by)] });
    await succeeds(custom(followed("first")));
    await edit("followed");
    await succeeds(custom(followed("first"), ensured("another")));
    expect(await authors("followed")).toBe("user");
    await succeeds(custom(followed("second")));
    expect(await authors("followed")).toBe("second");
  });

  test("definitions go first, and pruning spares what holds data, has moved or is still wanted", async () => {
    const names = { kind: "Widget", plural: "widgets" };
    const versions = [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } }];
    const definition = {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: "widgets.example.com" },
      spec: { group: "example.com", scope: "Namespaced", names, versions },
    };
    const widget = { apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "one", namespace: "shop" } };
    const shop = { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } };
    const role = (namespace) => ({
      apiVersion: "rbac.authorization.k8s.io/v1",
      kind: "ClusterRole",
      metadata: { name: "shop", namespace },
    });
    await succeeds(custom(ensured("shop", widget, map("dropped"), map("moved"), role("shop"), definition, shop)));
    expect(await kubectl("get widgets -A -o name")).toBe("widget.example.com/one\n");

    await succeeds(
      custom(ensured("other", map("moved", "other")), ensured("shop", role("default"), map("dropped", "new", "shop"))),
    );
    expect(await kubectl("get widgets -A -o name")).toBe("");
    expect(await authors("dropped moved")).toBe("other");
    expect(
      await kubectl("get namespace/shop crd/widgets.example.com clusterrole/shop -o jsonpath={..deletionTimestamp}"),
    ).toBe("");
  });

  test("one that is removed is uninstalled, but for what may hold data and what is left to the user", async () => {
    const widget = { apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "database", namespace: "shop" } };
    const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "password" } };
    await succeeds(custom(ensured("gone", map("gone"), widget, secret), ensured("handed", map("handed"))));
    const without = custom();

    await succeeds({ ...without, addons: { ...without.addons, leftToUser: ["handed"] } });

    expect(await authors("gone handed")).toBe("manifest");
    expect(await kubectl("get secrets,widgets -A -o name")).toBe("secret/password\nwidget.example.com/database\n");
    expect(await kubectl("get configmaps -A -l keelson/addon -o name")).toBe("");
  });

  test("a broken add-on holds up no other, and its error is kept for status", async () => {
    const pass = await master(
      custom(ensured("broken", map("lost", "manifest", "nowhere")), ensured("kept", map("kept"))),
    );

    expect(pass).toMatchObject({ status: 1, stderr: expect.stringContaining("could not apply broken\n") });
    expect(await authors("kept")).toBe("manifest");
    const state = JSON.parse(await kubectl("get configmap keelson-addons -n kube-system -o jsonpath={.data.state}"));
    expect(state.addons.map(({ error }) => error)).toEqual([expect.stringContaining('"nowhere" not found'), null]);
  });

  test("a release's objects come back, each in its namespace", async () => {
    const manifest = [map("own"), map("foreign", "manifest", "default")].map(
      (object) => `---\n# Source\n${JSON.stringify(object)}\n`,
    );
    await succeeds(custom(), `helm() { echo '${manifest.join("")}'; }; restore_release release kube-public`);
    expect([await authors("own -n kube-public"), await authors("foreign")]).toEqual(["manifest", "manifest"]);
  });

  test("the server accepts the add-ons that are plain objects, without a warning", async () => {
    const edit = (spec) => {
      spec.clusterAutoscaler = { enabled: true, expander: "priority" };
      spec.authentication = { aws: { backendMode: "CRD,EKSConfigMap" } };
      for (const name of ["prometheus", "node-problem-detector", "pod-identity-webhook"])
        spec.keelson.addons[name] = { enabled: true };
    };
    const names =
      "cluster-autoscaler aws-iam-authenticator prometheus node-problem-detector pod-identity-webhook".split(" ");
    expect(await workloadsAccepted(resolved(edit, ...names))).toHaveLength(6);
  });

  test("the server accepts Google's, with identities of their own", async () => {
    const options = { zones: ["us-central1-a"], project: "demo-project", discoveryStore: "gs://discovery" };
    const { topology } = compiled(({ spec }) => (spec.clusterAutoscaler = { enabled: true }), options);
    expect(await workloadsAccepted(topology)).toHaveLength(4);
  });

  test.each(Object.entries(standaloneOptions))("the server accepts those of %s", async (_, options) => {
    expect(await workloadsAccepted(compiled(undefined, options).topology)).toHaveLength(3);
  });

  // Last, since an API with no pods behind it slows down discovery.
  test("the server accepts the DNS cache and metrics-server without a warning", async () => {
    const edit = (spec) =>
      Object.assign(spec, { kubeDNS: { nodeLocalDNS: { enabled: true } }, metricsServer: { enabled: true } });
    const outcome = await master(resolved(edit, "nodelocal-dns-cache", "metrics-server"));
    expect(outcome).toMatchObject({ status: 0, stderr: expect.not.stringContaining("Warning") });
    expect(await kubectl("-n kube-system get daemonsets,deployments -o jsonpath={.items[*].metadata.name}")).toBe(
      "node-local-dns metrics-server",
    );
  });
});
