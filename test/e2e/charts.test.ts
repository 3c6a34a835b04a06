import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { splitAtDeployValues } from "../../src/model/addons/deploy-values.js";
import { DATA_KINDS } from "../../src/model/addons/kept.js";
import { imagesOf } from "../../src/model/images/list.js";
import { imagesIn } from "../../src/model/images/references.js";
import { compiled } from "../support/clusters.js";
import { type Service, serve, urlOf } from "./lab/http.js";
import { syncAddons } from "./support/addon-master.js";
import { type ApiServer, apiServerIsInstalled, startApiServer } from "./support/api-server.js";
import { run } from "./support/command.js";
import { repository, scratchFolder } from "./support/workspace.js";

/** A folder of charts as `helm pull` names them. No test may fetch one. */
const CHARTS = process.env.KEELSON_E2E_CHARTS ?? "";
const MIRROR = "http://127.0.0.1:18879";
const REGISTRY = "mirror.example.com";
const GCE = { zones: ["us-central1-a"], project: "demo-project" };

const ownRoles = {
  serviceAccountIssuerDiscovery: { discoveryStore: "s3://discovery/demo", enableAWSOIDCProvider: true },
  iam: { useServiceAccountExternalPermissions: true },
};
const onGoogle = { ...ownRoles, serviceAccountIssuerDiscovery: { discoveryStore: "gs://discovery/demo" } };
const withoutProxy = { kubeProxy: { enabled: false } };
const ROLE = /AWS_ROLE_ARN.*aws-token|aws-token.*AWS_ROLE_ARN/;
const ON_HOST = /"hostNetwork":true/;

const cilium = {
  ...{
    enableNodePort: true,
    enableBPFMasquerade: true,
    enableEncryption: true,
    encryptionType: "wireguard",
    tunnel: "geneve",
  },
  ...{
    hubble: { enabled: true, metrics: ["drop"] },
    enablePrometheusMetrics: true,
    bpfLBAlgorithm: "maglev",
    cpuRequest: "123m",
  },
};
const calico = {
  encapsulationMode: "ipip",
  wireguardEnabled: true,
  iptablesBackend: "NFT",
  mtu: 1400,
  cpuRequest: "123m",
  typhaPrometheusMetricsEnabled: true,
};

/** The add-on, the Cluster's fields, what its objects must then show, and the options of another cloud. */
const CASES = [
  ["aws-ebs-csi-driver", { snapshotController: { enabled: true } }, [ON_HOST, /csi-snapshotter/]],
  ["aws-ebs-csi-driver", ownRoles, [ROLE, /"mountPath":"\/var\/run\/secrets\/amazonaws.com"/]],
  [
    "amazonvpc",
    { ...ownRoles, networking: { amazonvpc: { env: [{ name: "WARM_IP_TARGET", value: "7" }] } } },
    [ROLE, /"WARM_IP_TARGET","value":"7"/],
  ],
  [
    "cilium",
    { ...withoutProxy, networking: { cilium } },
    [
      /"kube-proxy-replacement":"true"/,
      /"enable-wireguard":"true"/,
      /"tunnel-protocol":"geneve"/,
      /"bpf-lb-algorithm":"maglev"/,
      /"hubble-metrics":"drop"/,
      /"prometheus-serve-addr":":9090"/,
      /123m/,
      /api\.internal\.demo/,
    ],
  ],
  [
    "cilium",
    { ...ownRoles, networking: { cilium: { ipam: "eni" } } },
    [ROLE, /"ipam":"eni"/, /"routing-mode":"native"/],
  ],
  ["calico", { networking: { calico } }, [/"mtu":1400/, /"encapsulation":"IPIP"/, /123m/, /"typhaMetricsPort":9093/]],
  [
    "calico",
    { ...withoutProxy, networking: { calico: { bpfEnabled: true } } },
    [/"linuxDataplane":"BPF"/, /api\.internal\.demo/],
  ],
  ["flannel", { networking: { flannel: {} } }, [/100\.96\.0\.0\/11/]],
  [
    "cert-manager",
    { ...ownRoles, certManager: { enabled: true, hostedZoneIDs: ["Z1"], defaultIssuer: "acme" } },
    [ROLE, /--default-issuer-name=acme/],
  ],
  [
    "aws-load-balancer-controller",
    { awsLoadBalancerController: { enabled: true }, cloudLabels: { team: "a b" } },
    [ON_HOST, /--aws-vpc-id=value-1/, /team=a b/],
  ],
  [
    "aws-load-balancer-controller",
    { ...ownRoles, awsLoadBalancerController: { enabled: true, enableWAFv2: true }, certManager: { enabled: true } },
    [ROLE, /--enable-wafv2=true/, /"kind":"Certificate"/],
  ],
  ["external-dns", { externalDns: { provider: "external-dns" } }, [ON_HOST, /--zone-id-filter=value-1/]],
  ["external-dns", { ...ownRoles, externalDns: { provider: "external-dns" } }, [ROLE]],
  [
    "external-dns",
    { ...onGoogle, externalDns: { provider: "external-dns" } },
    [/GOOGLE_APPLICATION_CREDENTIALS/, /--provider=google/],
    GCE,
  ],
  [
    "aws-node-termination-handler",
    { nodeTerminationHandler: { enabled: true } },
    [ON_HOST, /"QUEUE_URL","value":"value-1"/],
  ],
  ["aws-node-termination-handler", { ...ownRoles, nodeTerminationHandler: { enabled: true } }, [ROLE]],
  [
    "aws-node-termination-handler",
    { nodeTerminationHandler: { enableSQSTerminationDraining: false, enableRebalanceDraining: true } },
    [/"kind":"DaemonSet"/, /"ENABLE_REBALANCE_DRAINING","value":"true"/],
  ],
  [
    "snapshot-controller",
    { snapshotController: { enabled: true, installDefaultClass: true } },
    [/"driver":"ebs.csi.aws.com"/],
  ],
  [
    "karpenter",
    { ...ownRoles, karpenter: { enabled: true } },
    [ROLE, /StaticCapacity=true/, /"kind":"EC2NodeClass"/, /"replicas":2/, /instance-cpu/],
  ],
];

function clusterFor(name, fields, options) {
  const { topology } = compiled(({ spec, nodes, addGroup }) => {
    Object.assign(spec, fields, { assets: { containerRegistry: REGISTRY } });
    spec.keelson = { chartMirror: MIRROR };
    if (name !== "karpenter") return;
    const instanceRequirements = { cpu: { min: "2", max: "8" }, excludedInstanceTypes: ["t2.*"] };
    addGroup("any", {
      role: "Node",
      manager: "Karpenter",
      subnets: nodes.subnets,
      taints: ["a=b:NoSchedule"],
      mixedInstancesPolicy: { onDemandAboveBase: 0, instanceRequirements },
    });
    Object.assign(nodes, { manager: "Karpenter", maxInstanceLifetime: "720h", kubelet: { maxPods: 50 } });
  }, options);
  // The load balancer controller's certificate is one of cert-manager's kinds.
  const installed = topology.addons.installed.filter((addon) => [name, "cert-manager"].includes(addon.name));
  return { ...topology, addons: { ...topology.addons, installed } };
}

/** An ID of the form that the CRDs ask for, for each value that an engine would fill in. */
function valuesFor({ addons }) {
  const forms = { image: "ami-1", securityGroup: "sg-1", rootDevice: "/dev/sda1" };
  const names = splitAtDeployValues(JSON.stringify(addons)).flatMap(({ name }) => name ?? []);
  return new Map(
    names.map((name) => [name, name.startsWith("subnet.") ? "subnet-1" : (forms[name.split(".").at(-1)] ?? "value-1")]),
  );
}

describe.skipIf(!apiServerIsInstalled || !CHARTS)(
  "the real charts, on a real API server (needs KEELSON_E2E_CHARTS)",
  () => {
    let server: ApiServer;
    let mirror: Service;

    beforeAll(async () => {
      const folder = scratchFolder("charts");
      cpSync(CHARTS, folder, { recursive: true });
      await run("helm", ["repo", "index", folder]);
      mirror = await serve(
        MIRROR,
        (request, response) => void response.end(readFileSync(join(folder, urlOf(request).pathname))),
      );
      // No pod runs, so no webhook would answer.
      server = await startApiServer(
        "--allow-privileged --disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook",
      );
    });
    afterAll(() => {
      mirror?.stop();
      server?.stop();
    });

    test.for(CASES)(
      "%s (%#) is installed with Keelson's values, and uninstalled",
      async ([name, fields, evidence, options], { skip }) => {
        const topology = clusterFor(name, fields, options);
        const { chart, objects } = topology.addons.installed.find((addon) => addon.name === name);
        const file = `${chart.name}-${chart.version}.tgz`;
        skip(!existsSync(join(CHARTS, file)), `${file} is not there`);
        const sync = async (cluster) => {
          const pass = () => syncAddons(server, cluster, { values: valuesFor(cluster) });
          let outcome = await pass();
          // A chart's CRDs may not be served yet, and masters then try again.
          if (outcome.stderr.includes("no matches for kind")) outcome = await pass();
          expect(outcome, outcome.stderr).toMatchObject({
            status: 0,
            stderr: expect.not.stringMatching(/unknown field/),
          });
        };
        const script = `{ helm get manifest "$1" -n "$2"; printf '\\n---\\n%s\\n' "\${@:3}"; }`;
        const listed = await sync(topology).then(() =>
          run(
            "bash",
            ["-c", script, "bash", name, chart.namespace, ...objects.map((each) => JSON.stringify(each))],
            server,
          ),
        );
        const live = async () => {
          const get = `kubectl config set-context --current --namespace "$1" >/dev/null; kubectl get --ignore-not-found -o json -f "$2"; kubectl config set-context --current --namespace default >/dev/null`;
          const path = join(scratchFolder("release"), "objects.yaml");
          writeFileSync(path, listed);
          return (
            JSON.parse((await run("bash", ["-ec", get, "bash", chart.namespace, path], server)) || "{}").items ?? []
          );
        };

        const items = (await live()).filter(({ kind }) => kind !== "CustomResourceDefinition");
        for (const pattern of evidence) expect(JSON.stringify(items)).toMatch(pattern);
        const { pulls, gaps } = imagesOf(topology);
        const isListed = (image) =>
          pulls.some((pull) => image.replace(/@.*/, "") === pull.image) ||
          JSON.stringify(gaps).includes(image.replace(/^[^/]*|:.*/g, ""));
        const images = imagesIn(items.filter(({ spec }) => spec?.template));
        expect(images).not.toEqual([]);
        expect(images.filter((image) => !image.startsWith(REGISTRY) || !isListed(image))).toEqual([]);

        await sync({ ...topology, addons: { ...topology.addons, installed: [] } });
        const left = (await live()).filter(({ metadata }) => !metadata.deletionTimestamp).map(({ kind }) => kind);
        expect(left.filter((kind) => !DATA_KINDS.includes(kind))).toEqual([]);
      },
    );

    test("the tutorial's application is accepted, with cert-manager's definitions", async () => {
      await syncAddons(server, clusterFor("cert-manager", { certManager: { enabled: true } }));
      const [, objects] = /<<'END'\n(.*?)^END$/ms.exec(
        readFileSync(join(repository, "docs/start/production.md"), "utf8"),
      );
      const path = join(scratchFolder("tutorial"), "objects.yaml");
      writeFileSync(path, objects);

      const created = await run("kubectl", ["create", "--validate=strict", "--warnings-as-errors", "-f", path], server);

      expect(created).toMatch(/clusterissuer.*certificate.*deployment.*service\/shop created/s);
    });
  },
);
