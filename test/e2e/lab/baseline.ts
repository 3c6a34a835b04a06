import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseAllDocuments } from "yaml";
import type { Machine } from "./machine.js";
import { programsLayer, type Testbed } from "./testbed.js";
import { usualRelease } from "./toolset.js";

const token = "abcdef.0123456789abcdef";
const certificateKey = "0".repeat(64);
const apiVersion = "kubeadm.k8s.io/v1beta4";

/** The usual way, for comparison: four machines start at once, then run `kubeadm init` and `join` in turn. */
export async function bootOneByOne(testbed: Testbed): Promise<[Machine, ...Machine[]]> {
  const start = (index: number) => {
    const id = `baseline-${index}`;
    const address = testbed.site.network.gateway.replace(/\d+$/, String(10 + index));
    return testbed.start({ id, group: id, address, userData: userData(testbed), environment: {} }, [
      programsLayer(usualRelease),
    ]);
  };
  const machines = await Promise.all([start(0), start(1), start(2), start(3)]);
  const endpoint = `${machines[0].launch.address}:6443`;
  const overlay = readFileSync(join(import.meta.dirname, "kubeadm.yaml"), "utf8");
  const [init, joining, ...components] = parseAllDocuments(overlay).map((document) => document.toJS());

  for (const [index, machine] of machines.entries()) {
    // Without its address, a kubelet would keep asking the DNS, which the lab lacks.
    const kubeletExtraArgs = [{ name: "node-ip", value: machine.launch.address }];
    const nodeRegistration = { ...init.nodeRegistration, name: machine.launch.id, kubeletExtraArgs };
    const kubeadm = (command: string, ...documents: object[]) =>
      machine.run(
        `until [[ -e /run/prepared ]]; do sleep 0.1; done; echo "$1" >/run/kubeadm.yaml; kubeadm ${command} --config /run/kubeadm.yaml`,
        documents.map((document) => JSON.stringify(document)).join("\n---\n"),
      );
    if (index === 0) {
      const cluster = {
        apiVersion,
        kind: "ClusterConfiguration",
        kubernetesVersion: usualRelease.version,
        controlPlaneEndpoint: endpoint,
        networking: { podSubnet: "100.96.0.0/11" },
      };
      const first = { ...init, nodeRegistration, certificateKey, bootstrapTokens: [{ token }] };
      await kubeadm("init --upload-certs", first, cluster, ...components);
    } else {
      const discovery = { bootstrapToken: { token, apiServerEndpoint: endpoint, unsafeSkipCAVerification: true } };
      await kubeadm("join", {
        ...joining,
        nodeRegistration,
        discovery,
        ...(index < 3 && { controlPlane: { certificateKey } }),
      });
    }
  }
  return machines;
}

function userData({ registryUrl }: Testbed): string {
  const network = { type: "ptp", ipam: { type: "host-local", subnet: "{{.PodCIDR}}", routes: [{ dst: "0.0.0.0/0" }] } };
  return `#!/bin/sh -e
mkdir -p /etc/containerd/certs.d/_default /etc/kubernetes/manifests
echo '[host."${registryUrl}"]' >/etc/containerd/certs.d/_default/hosts.toml
cat >/etc/containerd/config.toml <<'END'
version = 4
[plugins."io.containerd.cri.v1.images"]
registry.config_path = "/etc/containerd/certs.d"
[plugins."io.containerd.cri.v1.runtime"]
restrict_oom_score_adj = true
disable_apparmor = true
cni.conf_template = "/etc/containerd/cni.template"
containerd.runtimes.runc = { runtime_type = "io.containerd.runc.v2", options = { SystemdCgroup = true } }
END
cat >/etc/systemd/system/containerd.service <<'END'
[Service]
Type=notify
Delegate=yes
KillMode=process
ExecStart=containerd
END
echo '${JSON.stringify({ cniVersion: "1.0.0", name: "pods", plugins: [network] })}' >/etc/containerd/cni.template
cat >/etc/systemd/system/kubelet.service <<'END'
[Service]
Restart=always
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
ExecStart=kubelet --config=/var/lib/kubelet/config.yaml --kubeconfig=/etc/kubernetes/kubelet.conf \\
  --bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf $KUBELET_KUBEADM_ARGS
END
sysctl net.ipv4.ip_forward=1
systemctl daemon-reload
systemctl start containerd
touch /run/prepared
`;
}
