import { eventually } from "../eventually.js";
import type { Lab } from "../lab.js";
import { outside } from "../network.js";

/** Fields of the Cluster document that let the tests call the workload. */
export const workloadSettings = { "spec.nodePortAccess": [outside.officeRange] };

const nodePort = 30080;
const metadata = { name: "shop" };
const labels = { app: "shop" };
const selector = { matchLabels: labels };

const pod = {
  terminationGracePeriodSeconds: 6,
  topologySpreadConstraints: [
    { maxSkew: 1, topologyKey: "kubernetes.io/hostname", whenUnsatisfiable: "ScheduleAnyway", labelSelector: selector },
  ],
  containers: [
    {
      name: "shop",
      image: "busybox:1",
      command: ["sh", "-c", "echo open >/index.html; httpd -f -p 8080"],
      readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 2, timeoutSeconds: 5 },
      // It goes on serving until every kube-proxy has heard that it is leaving.
      lifecycle: { preStop: { sleep: { seconds: 5 } } },
    },
  ],
};

const items = [
  {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata,
    spec: { replicas: 2, selector, template: { metadata: { labels }, spec: pod } },
  },
  { apiVersion: "policy/v1", kind: "PodDisruptionBudget", metadata, spec: { minAvailable: 1, selector } },
  {
    apiVersion: "v1",
    kind: "Service",
    metadata,
    spec: { type: "NodePort", selector: labels, ports: [{ port: 8080, nodePort }] },
  },
];

/** Two replicas with a disruption budget, behind a node port. */
export async function deployWorkload(lab: Lab): Promise<void> {
  await lab.applyObjects(...items);
  await eventually(() => lab.kubectl("wait", "--for=jsonpath={.status.readyReplicas}=2", "deployment/shop"));
  await eventually(() => askWorkload(lab));
}

/** As a load balancer with health checks would: any node that answers will do. */
export function askWorkload(lab: Lab): Promise<void> {
  return Promise.any(
    lab.machines("node").map(async ({ launch }) => {
      const response = await fetch(`http://${launch.address}:${nodePort}/`, { signal: AbortSignal.timeout(5000) });
      if ((await response.text()) !== "open\n") throw new Error(`${launch.id} answered ${response.status}`);
    }),
  );
}
