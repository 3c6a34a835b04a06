import { expect } from "vitest";
import { profile } from "../../../../src/components/aws/rules/profile.js";
import { ask } from "../../support/controllers.js";
import { elements } from "../../support/moto.js";
import { type Aws, ecrLogin } from "../aws/cloud.js";
import { made } from "../cloud.js";
import { eventually } from "../eventually.js";
import { etcdVersions, nodesOn } from "../inspect.js";
import { cluster, type Lab } from "../lab.js";
import { isLongLab, usualRelease } from "../toolset.js";

/** Has machines that lack a program get it from the lab's mirror. */
export async function useMirror(lab: Lab<Aws>): Promise<void> {
  const { mirror, mirrorUrl } = lab.testbed;
  await mirror.publishPrograms(usualRelease);
  await mirror.publish(made(profile.registryLogin ?? undefined, "a helper for ECR").release("amd64").url, ecrLogin);
  lab.edit({ "spec.assets": { fileRepository: mirrorUrl }, "spec.keelson.checksums": mirror.checksums });
}

/** After the node was started stock. */
export async function theNodeInstalledItsPrograms(lab: Lab): Promise<void> {
  const { downloaded, checksums } = lab.testbed.mirror;
  const wanted = Object.keys(checksums).map((url) => new URL(url).pathname);

  expect([...downloaded].sort()).toEqual(wanted.sort());
  expect(await lab.first("node").journal("keelson")).not.toContain("The image has");
}

/** The manifest's versions are those that `create cluster` chose, and kubeadm chooses etcd's and CoreDNS's. */
export async function theChosenVersionsRun(lab: Lab): Promise<void> {
  const master = lab.first("master");
  const chosen = (path: string) => lab.workspace.clusterField(cluster, `spec.${path}`);
  const system = (...args: string[]) => lab.kubectl("--namespace=kube-system", ...args);
  const tagOf = async (object: string) =>
    (await system("get", object, "-o", "jsonpath={..containers[0].image}")).replace(/.*:v?|-0$/g, "");

  for (const { status } of await nodesOn(master)) {
    expect(status.nodeInfo.kubeletVersion).toBe(`v${chosen("kubernetesVersion")}`);
    expect(status.nodeInfo.containerRuntimeVersion).toContain(`containerd://${chosen("containerd.version")}`);
  }
  for (const machine of lab.machines()) {
    expect(await machine.run("runc --version")).toContain(`runc version ${chosen("containerd.runc.version")}`);
    expect(await machine.journal("containerd")).not.toMatch(/Ignoring unknown key|Configuration migrated/);
  }
  expect(await etcdVersions(master, "main")).toMatchObject({ etcdserver: await tagOf(`pod/etcd-${master.launch.id}`) });
  const coreDns = await tagOf("deployment/coredns");
  await eventually(async () => expect(await system("logs", "deployment/coredns")).toContain(`CoreDNS-${coreDns}`));
}

export async function theControllerInitialisesNodes(lab: Lab<Aws>): Promise<void> {
  await eventually(async () => {
    for (const { metadata, status } of await nodesOn(lab.first("master"))) {
      expect(metadata.labels).toMatchObject({
        "node.kubernetes.io/instance-type": "t3.medium",
        "topology.kubernetes.io/region": "us-east-1",
        "topology.kubernetes.io/zone": expect.stringMatching(/^us-east-1[abc]$/),
      });
      expect(status.conditions).toContainEqual(expect.objectContaining({ reason: "RouteCreated" }));
    }
  });
}

export async function replicasAreSpread(lab: Lab): Promise<void> {
  for (const app of isLongLab ? ["kube-dns", "metrics-server"] : ["kube-dns"]) {
    await eventually(async () => {
      const pods = ["get", "pods", "--namespace=kube-system", `--selector=k8s-app=${app}`];
      const nodes = await lab.kubectl(
        ...pods,
        "--field-selector=status.phase=Running",
        "-o",
        "jsonpath={..spec.nodeName}",
      );
      expect(new Set(nodes.split(" ")).size, app).toBe(2);
    });
  }
}

/** The cloud controller makes a classic and a network load balancer in moto, and removes them. No packet meets them. */
export async function servicesGetLoadBalancers(lab: Lab<Aws>): Promise<void> {
  const { moto } = lab.cloud;
  const service = (name: string, annotations: object) => ({
    apiVersion: "v1",
    kind: "Service",
    metadata: { name, annotations },
    spec: { type: "LoadBalancer", selector: { app: "witness" }, ports: [{ port: 80, targetPort: 8080 }] },
  });
  const inventory = async () => ({
    classic: elements(await ask(moto, "classic", "DescribeLoadBalancers"), "DNSName"),
    network: elements(await ask(moto, "v2", "DescribeLoadBalancers"), "DNSName"),
    targetGroups: elements(await ask(moto, "v2", "DescribeTargetGroups"), "TargetGroupArn"),
    groups: elements(await ask(moto, "ec2", "DescribeSecurityGroups"), "groupId").sort(),
    rules: elements(await ask(moto, "ec2", "DescribeSecurityGroupRules"), "securityGroupRuleId").sort(),
  });
  const before = await inventory();

  await lab.applyObjects(
    service("classic", {}),
    service("network", { "service.beta.kubernetes.io/aws-load-balancer-type": "nlb" }),
  );

  for (const kind of ["classic", "network"] as const) {
    await eventually(async () => {
      const host = await lab.kubectl(
        "get",
        "service",
        kind,
        "-o",
        "jsonpath={.status.loadBalancer.ingress[0].hostname}",
      );
      expect((await inventory())[kind], await lab.kubectl("events", `--for=service/${kind}`)).toContain(host);
    });
  }
  await lab.kubectl("delete", "service", "classic", "network", "--wait=false");
  await eventually(async () => expect(await inventory()).toEqual(before));
}
