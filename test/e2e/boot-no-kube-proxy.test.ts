import { describe, expect, test } from "vitest";
import { Aws } from "./lab/aws/cloud.js";
import { ciliumSupplies, useCilium } from "./lab/cilium.js";
import { eventually } from "./lab/eventually.js";
import { Lab } from "./lab/lab.js";
import { podsMissTheMetadataService } from "./lab/scenarios/firewall.js";
import { deployWitnesses, witnessOn } from "./lab/scenarios/kubelets.js";
import { expectHealthy } from "./lab/scenarios/roll.js";
import { story } from "./lab/story.js";
import { isLongLab } from "./lab/toolset.js";

describe.skipIf(!isLongLab)("Cilium in place of kube-proxy, as kOps writes it (needs the long lab)", () => {
  let lab: Lab<Aws>;

  story(async () => {
    lab = await Lab.create(Aws, ciliumSupplies);
    await lab.writeManifest("--topology=private", "--master-count=1");
    await useCilium(lab);
    lab.edit({ "spec.networking.cilium.enableNodePort": true, "spec.kubeProxy.enabled": false });
    await lab.apply();
    return lab;
  });

  test("a master and a node become Ready, and no kube-proxy runs", async () => {
    await lab.boot();

    await deployWitnesses(lab);
    await expectHealthy(lab);
    expect(await lab.kubectl("get", "pods", "--namespace=kube-system", "-o", "name")).not.toContain("kube-proxy");
  });

  test("a Service answers by its name, and on the node's port", async () => {
    const server = ["sh", "-c", "echo open >index.html; httpd -f"];
    await lab.kubectl("run", "web", "--image=busybox:1", "--command", "--", ...server);
    const port = await lab.kubectl("expose", "pod/web", "--port=80", "--type=NodePort", "-o", "jsonpath={..nodePort}");
    const [master, node] = [lab.first("master"), lab.first("node")];
    const client = await witnessOn(lab, master);

    await eventually(async () =>
      expect(await lab.kubectl("exec", client, "--", "wget", "-qO-", "-T3", "http://web")).toBe("open\n"),
    );
    await eventually(async () =>
      expect(await master.run('curl -sS --max-time 3 "$1"', `http://${node.launch.address}:${port}`)).toBe("open\n"),
    );
  });

  test("pods cannot reach the metadata service", () => podsMissTheMetadataService(lab));
});
