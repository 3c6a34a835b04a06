import { expect, test } from "vitest";
import { edited } from "../support/clusters.js";

function given({ keelson = {}, ...fields }) {
  return edited(({ spec }) => {
    Object.assign(spec, fields);
    Object.assign(spec.keelson, keelson);
  });
}
const find = ({ topology }, name) => topology.addons.installed.find((addon) => addon.name === name);
const object = (kind, fields = {}) => ({ apiVersion: "v1", kind, metadata: { name: "one" }, ...fields });
const own = (...objects) => given({ keelson: { customAddons: [{ name: "own", objects }] } });

test.each([
  [undefined, undefined, false],
  [true, undefined, true],
  [undefined, true, true],
  [false, true, false],
  [true, false, false],
])("with kOps' switch %s and Keelson's %s, the cache and the kubelets' resolver agree", (kops, enabled, isOn) => {
  const result = given({
    kubeDNS: { nodeLocalDNS: { enabled: kops } },
    keelson: { addons: { "nodelocal-dns-cache": { enabled } } },
  });
  expect(find(result, "nodelocal-dns-cache") !== undefined).toBe(isOn);
  const resolvers = Object.values(result.topology.kubeadm.groups).flatMap(({ kubelet }) => kubelet.clusterDNS);
  expect(new Set(resolvers)).toEqual(new Set([isOn ? "169.254.20.10" : "100.64.0.10"]));
});

test("the cache follows the cluster's domain and address, and refuses an address in use", () => {
  const at = (localIP) =>
    given({ clusterDNSDomain: "shop.local", kubeDNS: { nodeLocalDNS: { enabled: true, localIP } } });
  const result = at("169.254.25.10");
  const { Corefile } = find(result, "nodelocal-dns-cache").objects[1].data;
  expect(Corefile).toMatch(/^shop\.local:53 \{\n {2}bind 169\.254\.25\.10\n.*forward \. 100\.64\.0\.10/s);
  expect(result.topology.kubeadm.kubelet.clusterDNS).toEqual(["169.254.25.10"]);
  for (const address of ["100.64.0.10", "169.254.169.254"]) expect(at(address).errors.join()).toContain("another use");
});

test("settings that cannot take effect are warned about", () => {
  expect(given({ metricsServer: { enabled: true, insecure: false } }).warnings.join()).toContain("will not verify");
  expect(given({ keelson: { addons: { "metrics-server": { ensure: true } } } }).warnings.join()).toContain("is off");
});

test.each([
  [undefined, undefined, "on-change", null],
  [false, "1m", "once", null],
  [true, undefined, "always", 300],
  [true, "1h30m", "always", 5400],
  [true, "0", "always", null],
  [true, 0, "always", null],
])("ensure %s at the interval %j is applied %s", (ensure, addonEnforceInterval, applied, seconds) => {
  const result = given({ keelson: { addonEnforceInterval, addons: { "metrics-server": { enabled: true, ensure } } } });
  expect([find(result, "metrics-server").applied, result.topology.addons.enforceSeconds]).toEqual([applied, seconds]);
});

test("the user's objects are unpacked from lists, ordered, mirrored and otherwise untouched", () => {
  const pod = (image) => object("Pod", { spec: { containers: [{ image }] } });
  const rules = object("ConfigMap", {
    data: { empty: "", on: "true", alert: "{{ $labels.Cluster }} {{ .Labels.job }}" },
    immutable: null,
  });
  const [hook, namespace, secret] = ["ValidatingWebhookConfiguration", "Namespace", "Secret"].map((kind) =>
    object(kind),
  );
  const objects = [hook, { kind: "List", items: [pod("quay.io/a/b:1"), namespace] }, rules, secret];
  const { topology } = given({
    assets: { containerRegistry: "m.example.com" },
    keelson: { customAddons: [{ name: "own", objects }] },
  });
  expect(topology.addons.custom).toEqual([
    {
      name: "own",
      applied: "once",
      followsEdits: true,
      objects: [namespace, pod("m.example.com/a/b:1"), rules, secret, hook],
    },
  ]);
});

test.each([
  [object("Secret", { stringData: { key: "hunter2" } }), "has data"],
  [{ items: [object("Secret", { data: { key: "hunter2" } })] }, "has data"],
  [{ kind: "Job", metadata: { generateName: "a-" } }, "no apiVersion or metadata.name"],
  [object("ConfigMap", { data: { a: "{{.Cluster.Name}}" } }), "template variables"],
  [object("ConfigMap", { data: { a: "{{ if .Variables.x }}" } }), "template variables"],
  [object("Pod", { spec: { containers: [{ image: '{{ Registry "quay.io" }}/a' }] } }), "template variables"],
])("%j is refused", (bad, message) => {
  const errors = own(bad).errors.join();
  expect(errors).toContain(message);
  expect(errors).not.toContain("hunter2");
});

test("two add-ons cannot share a name", () => {
  const customAddons = ["aws-cloud-controller", "own", "own", "metrics-server"].map((name) => ({ name, objects: [] }));
  expect(given({ keelson: { customAddons } }).errors).toEqual([
    expect.stringContaining("named aws-cloud-controller"),
    expect.stringContaining("named own"),
  ]);
});
