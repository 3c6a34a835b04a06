import { expect, test } from "vitest";
import { masterAllowance } from "../../../src/components/gce/addons/index.js";
import { compiled, edited } from "../../support/clusters.js";

const gce = { name: "demo.k8s.local", zones: ["us-central1-a"], project: "demo-project", networking: "kubenet" };
const objectsOf = ({ addons }) => addons.installed.flatMap(({ objects }) => objects);
const podsOf = (topology) => objectsOf(topology).flatMap(({ spec }) => spec?.template?.spec ?? []);
const controllerOf = (options) => podsOf(compiled(undefined, { ...gce, ...options }).topology)[0].containers[0];

test("the cloud controller follows Kubernetes' minor, and a stale pin warns", () => {
  const old = { ...gce, kubernetesVersion: "1.32.13" };
  expect(controllerOf(old).image).toBe("registry.k8s.io/cloud-provider-gcp/cloud-controller-manager:v32.2.5");
  const upgraded = (kubernetesVersion) => edited(({ spec }) => Object.assign(spec, { kubernetesVersion }), old);
  expect(upgraded("1.33.4").warnings.join()).not.toContain("does not support");
  expect(upgraded("1.34.3").warnings.join()).toContain("32.2.5 does not support Kubernetes 1.34.3");
});

test("Kubernetes 1.31 gets a cloud controller that does not mark overlay nodes NetworkUnavailable", () => {
  expect(controllerOf({ kubernetesVersion: "1.31.9", networking: "calico" }).image).toMatch(/:v32\.2\.5$/);
});

test("clusters whose names start alike get different route prefixes that Google accepts", () => {
  const [first, second] = ["one", "two"].map((end) =>
    controllerOf({ name: `a-name-that-is-longer-than-the-limit.${end}.k8s.local` }).args.find((flag) =>
      flag.startsWith("--cluster-name="),
    ),
  );
  expect(first).toMatch(/=[a-z][a-z0-9-]{1,25}$/);
  expect(first).not.toBe(second);
});

test("masters get permissions only for what runs", () => {
  const { topology } = compiled(undefined, gce);
  const optional = ["compute.routes.create", "compute.instances.attachDisk"];
  expect(masterAllowance(topology).project).toEqual(expect.arrayContaining(optional));

  const withoutDisks = ({ spec }) => Object.assign(spec.keelson.addons["gcp-pd-csi-driver"], { enabled: false });
  const fewer = masterAllowance(compiled(withoutDisks, { ...gce, networking: "cilium" }).topology).project;
  expect(fewer.filter((permission) => /routes|disk/i.test(permission))).toEqual([]);
  expect(fewer).toContain("compute.targetPools.create");
});

test("every pod reaches the metadata server, has its account and volumes, and uses the mirror", () => {
  const assets = { containerRegistry: "images.example.com" };
  const { topology } = compiled(({ spec }) => Object.assign(spec, { assets }), gce);
  const accounts = objectsOf(topology).filter(({ kind }) => kind === "ServiceAccount");
  const pods = podsOf(topology);
  expect(pods.map((pod) => pod.serviceAccountName)).toEqual(accounts.map(({ metadata }) => metadata.name));
  expect(pods.map((pod) => pod.hostNetwork)).toEqual([true, true, true]);
  for (const { containers, volumes } of pods) {
    const mounted = containers.flatMap(({ volumeMounts }) => volumeMounts.map(({ name }) => name));
    expect(new Set(mounted)).toEqual(new Set(volumes.map(({ name }) => name)));
    for (const { image } of containers) expect(image).toMatch(/^images\.example\.com\//);
  }
});
