import { expect } from "vitest";
import { eventually } from "../eventually.js";
import { kubectlOn } from "../inspect.js";
import type { Lab } from "../lab.js";
import type { Machine } from "../machine.js";
import { isLongLab } from "../toolset.js";

const labels = { app: "witness" };
const container = {
  name: "witness",
  image: "busybox:1",
  command: ["sh", "-c", "hostname | tee /index.html; httpd -p 8080; trap exit TERM; sleep inf & wait"],
};
const witnesses = {
  apiVersion: "apps/v1",
  kind: "DaemonSet",
  metadata: { name: "witness" },
  spec: {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { tolerations: [{ operator: "Exists" }], containers: [container] } },
  },
};

/** Puts a pod on every machine, now and later. It logs its name, and serves that on port 8080. */
export function deployWitnesses(lab: Lab): Promise<void> {
  return lab.applyObjects(witnesses);
}

/** Waits for that machine's witness to run, and gives its name. */
export function witnessOn(lab: Lab, { launch }: Machine): Promise<string> {
  const selectors = ["--selector=app=witness", `--field-selector=spec.nodeName=${launch.id},status.phase=Running`];
  return eventually(() => lab.kubectl("get", "pods", ...selectors, "-o", "jsonpath={.items[0].metadata.name}"));
}

/** Every master's API server gives `logs` and `exec` on every machine, and `top nodes` where metrics-server runs. */
export async function kubeletsAnswer(lab: Lab, machines: readonly Machine[] = lab.machines()): Promise<void> {
  for (const machine of machines) {
    await eventually(async () => {
      const pod = await witnessOn(lab, machine);
      for (const master of lab.machines("master")) {
        expect(await kubectlOn(master, "logs", pod)).toContain(`${pod}\n`);
        expect(await kubectlOn(master, "exec", pod, "--", "hostname")).toBe(`${pod}\n`);
      }
    });
  }
  if (!isLongLab) return;
  for (const master of lab.machines("master")) {
    await eventually(async () => {
      const table = await kubectlOn(master, "top", "nodes");
      for (const { launch } of machines) expect(table).toMatch(new RegExp(`^${launch.id} +\\d+m +\\d+% +\\d+Mi`, "m"));
    });
  }
}

/** From each machine's witness to every other's, by address. */
export async function podsReachOneAnother(lab: Lab): Promise<void> {
  await eventually(async () => {
    const pods = await Promise.all(lab.machines().map((machine) => witnessOn(lab, machine)));
    const addresses = await lab.kubectl("get", "pods", ...pods, "-o", "jsonpath={.items[*].status.podIP}");
    const script = `for address in ${addresses}; do wget -qO- -T3 http://$address:8080; done`;
    for (const pod of pods)
      expect(await lab.kubectl("exec", pod, "--", "sh", "-c", script)).toBe(`${pods.join("\n")}\n`);
  });
}
