import { CNI_TEMPLATE } from "../../model/host/paths.js";
import type { Host } from "../../model/host/types.js";
import type { EgressProxy } from "../../model/topology.js";

const UNITS = "/etc/systemd/system";

export const PROXY_ENVIRONMENT = "/etc/containerd/proxy.env";

export function proxyVariables({ url, excludes }: EgressProxy): { name: string; value: string }[] {
  return [
    { name: "HTTP_PROXY", value: url },
    { name: "HTTPS_PROXY", value: url },
    { name: "NO_PROXY", value: excludes.join(",") },
  ];
}

/** A command without a folder is looked for in /usr/local first, and then where an image would have it. */
export const containerdUnit: Readonly<Record<string, string>> = {
  [`${UNITS}/containerd.service`]: `[Unit]
Description=containerd
After=network.target local-fs.target dbus.service

[Service]
Type=notify
EnvironmentFile=-${PROXY_ENVIRONMENT}
ExecStart=containerd
Restart=always
RestartSec=2
# Containers outlive a restart of the daemon.
Delegate=yes
KillMode=process
LimitCORE=infinity
LimitNOFILE=1048576
LimitNPROC=infinity
TasksMax=infinity
OOMScoreAdjust=-999

[Install]
WantedBy=multi-user.target
`,
};

export const kubeletUnit: Readonly<Record<string, string>> = {
  [`${UNITS}/kubelet.service`]: `[Unit]
Description=kubelet
Wants=network-online.target containerd.service
After=network-online.target containerd.service
StartLimitIntervalSec=0

[Service]
Restart=always
RestartSec=2

[Install]
WantedBy=multi-user.target
`,
  // This name hides the drop-in of a kubeadm package in the image, which would start that package's kubelet.
  [`${UNITS}/kubelet.service.d/10-kubeadm.conf`]: `[Service]
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
EnvironmentFile=-/etc/default/kubelet
ExecStart=
ExecStart=kubelet --config=/var/lib/kubelet/config.yaml --kubeconfig=/etc/kubernetes/kubelet.conf --bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf $KUBELET_KUBEADM_ARGS $KUBELET_EXTRA_ARGS
`,
};

/** containerd fills in the range once the controller manager has given the node one. */
const kubenet = {
  cniVersion: "1.0.0",
  name: "kubenet",
  plugins: [
    {
      type: "ptp",
      ipam: { type: "host-local", ranges: [[{ subnet: "{{.PodCIDR}}" }]], routes: [{ dst: "0.0.0.0/0" }] },
    },
    { type: "portmap", capabilities: { portMappings: true } },
  ],
};

/** What the pod network needs of the machine, by path. */
export function networkFiles({ plainPodNetwork, pluginManages }: Host): Record<string, string> {
  return {
    ...(plainPodNetwork && { [CNI_TEMPLATE]: `${JSON.stringify(kubenet, null, 2)}\n` }),
    // Otherwise networkd deletes the plugin's routes and rules whenever it restarts, as in an unattended upgrade.
    ...(pluginManages.routes && {
      "/etc/systemd/networkd.conf.d/90-keelson.conf":
        "[Network]\nManageForeignRoutes=no\nManageForeignRoutingPolicyRules=no\n",
    }),
    // Otherwise udev changes a new interface's address after the plugin has given it to the pod as a fixed neighbour.
    ...(pluginManages.interfaces && {
      "/etc/systemd/network/98-keelson-veth.link": "[Match]\nDriver=veth\n\n[Link]\nMACAddressPolicy=none\n",
      // Otherwise cloud-init configures each interface that the plugin attaches, with pods' addresses as its own.
      "/etc/cloud/cloud.cfg.d/99-keelson-hotplug.cfg": "updates:\n  network:\n    when: [boot-new-instance]\n",
    }),
  };
}

/** The manifest's hooks, and its choices of updates and clock, by path. */
export function upkeepFiles({ units, installsUpdates, timeServer }: Host): Record<string, string> {
  const periodic = installsUpdates
    ? ['Enable "1"', 'Update-Package-Lists "1"', 'Unattended-Upgrade "1"']
    : ['Enable "0"'];
  return {
    ...Object.fromEntries((units?.hooks ?? []).map(({ name, content }) => [`${UNITS}/${name}`, content])),
    ...(installsUpdates !== undefined && {
      "/etc/apt/apt.conf.d/99keelson-updates": periodic.map((setting) => `APT::Periodic::${setting};\n`).join(""),
    }),
    ...(timeServer && { "/etc/chrony/sources.d/keelson.sources": `server ${timeServer} prefer iburst\n` }),
  };
}
