import { describe, expect, test } from "vitest";
import { Aws } from "./lab/aws/cloud.js";
import { ciliumSupplies, useCilium } from "./lab/cilium.js";
import { eventually } from "./lab/eventually.js";
import { Lab } from "./lab/lab.js";
import { Records } from "./lab/records.js";
import { kubeletsNeedTheRules, onlyMastersReachEtcd, podsMissTheMetadataService } from "./lab/scenarios/firewall.js";
import { deployWitnesses, kubeletsAnswer, podsReachOneAnother, witnessOn } from "./lab/scenarios/kubelets.js";
import { machinesReboot } from "./lab/scenarios/reboot.js";
import { expectHealthy } from "./lab/scenarios/roll.js";
import { story } from "./lab/story.js";
import { isLongLab } from "./lab/toolset.js";

describe.skipIf(!isLongLab)("a private topology, with Cilium from its chart (needs the long lab)", () => {
  let lab: Lab<Aws>;

  story(async () => {
    lab = await Lab.create(Aws, ciliumSupplies);
    await lab.writeManifest("--topology=private");
    await useCilium(lab);
    await lab.apply();
    return lab;
  });

  test("three masters and a node become Ready", async () => {
    await lab.boot();

    await deployWitnesses(lab);
    await expectHealthy(lab);
  });

  test("pods reach one another through VXLAN", async () => {
    await podsReachOneAnother(lab);

    const sent = await lab.first("node").run("cat /sys/class/net/cilium_vxlan/statistics/tx_packets");
    expect(Number(sent)).toBeGreaterThan(0);
  });

  test("a Service answers by its name, until a NetworkPolicy forbids it", async () => {
    const client = await witnessOn(lab, lab.first("node"));
    const call = () => lab.kubectl("exec", client, "--", "wget", "-qO-", "-T3", "http://web");
    await lab.kubectl(
      "run",
      "web",
      "--image=busybox:1",
      "--expose",
      "--port=80",
      "--command",
      "--",
      "sh",
      "-c",
      "echo open >index.html; httpd -f",
    );
    await eventually(async () => expect(await call()).toBe("open\n"));

    const spec = { podSelector: { matchLabels: { run: "web" } }, policyTypes: ["Ingress"] };
    await lab.applyObjects({
      apiVersion: "networking.k8s.io/v1",
      kind: "NetworkPolicy",
      metadata: { name: "web" },
      spec,
    });

    await eventually(() => expect(call()).rejects.toThrow("timed out"));
  });

  test("top, logs and exec work through every master", () => kubeletsAnswer(lab));

  test("only masters reach etcd", () => onlyMastersReachEtcd(lab));

  test("pods cannot reach the metadata service", () => podsMissTheMetadataService(lab));

  // Agents probe only every two minutes or so.
  test("every agent's health checks reach every node and endpoint", async () => {
    const system = (...args) => lab.kubectl("--namespace=kube-system", ...args);
    const agents = (await system("get", "pods", "--selector=k8s-app=cilium", "-o", "name")).trim().split("\n");

    expect(agents).toHaveLength(4);
    for (const agent of agents) {
      await eventually(async () => {
        const table = await system("exec", agent, "-c", "cilium-agent", "--", "cilium-health", "status");
        // Its own summary counts a node that it has not probed yet as reachable.
        expect(table.match(/ 1\/1 +1\/1 *$/gm), table).toHaveLength(4);
      });
    }
  });

  test("without the kubelet's rule in the output, exec on another master fails", () =>
    kubeletsNeedTheRules(lab, /^masters_from_\w+_tcp-10250_/, lab.machines("master")[1]));

  test("a master and a node reboot while the store is unreachable", () =>
    machinesReboot(lab, new Records(lab), (machine) => machine.shutDown()));

  test("nothing needed a permission that the policies lack", () => {
    expect(lab.cloud.refusalsBeyondBooting).toEqual([]);
  });
});
