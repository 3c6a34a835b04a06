import { expect, test } from "vitest";
import { compiled, edited } from "../support/clusters.js";

/** What a node may send a master beyond what every cluster allows. */
function portsWith(networking) {
  const portsOf = (plugin) =>
    compiled(({ spec }) => Object.assign(spec, { networking: plugin, keelson: {} }), { networking: "calico" })
      .topology.access.filter(({ from, to }) => from.party === "node" && to === "master")
      .map(({ protocol, ports }) => `${protocol} ${ports?.[0] ?? ""}`.trim());
  const usual = portsOf({ flannel: {} }).filter((port) => !port.startsWith("udp"));
  return portsOf(networking)
    .filter((port) => !usual.includes(port))
    .sort();
}

test.each([
  [{ cilium: {} }, ["icmp", "tcp 4240", "udp 8472"]],
  [
    { cilium: { tunnel: "geneve", enableEncryption: true, encryptionType: "wireguard" } },
    ["icmp", "tcp 4240", "udp 51871", "udp 6081"],
  ],
  [
    { cilium: { enableEncryption: true, hubble: { enabled: true } } },
    ["esp", "icmp", "tcp 4240", "tcp 4244", "udp 8472"],
  ],
  [{ calico: {} }, ["tcp 5473", "udp 4789"]],
  [{ calico: { encapsulationMode: "ipip", wireguardEnabled: true } }, ["ipip", "tcp 179", "tcp 5473", "udp 51820"]],
])("the ports follow %j", (networking, ports) => {
  expect(portsWith(networking)).toEqual(ports);
});

test.each([
  [{ cilium: { enableNodePort: true } }, false],
  [{ calico: { bpfEnabled: true } }, false],
  [{ cilium: {} }, true],
])("without kube-proxy, %j leaves Services unserved: %s", (networking, isUnserved) => {
  const { errors, warnings } = edited(({ spec }) =>
    Object.assign(spec, { networking, kubeProxy: { enabled: false }, keelson: {} }),
  );
  expect([...errors, ...warnings].length > 0).toBe(isUnserved);
});

test.each([true, false])("CoreDNS knows the API's internal name only for Calico's eBPF: %s", (bpfEnabled) => {
  const { topology } = compiled(({ spec }) =>
    Object.assign(spec, { networking: { calico: { bpfEnabled } }, kubeProxy: { enabled: !bpfEnabled }, keelson: {} }),
  );
  const settings = topology.addons.installed.find(({ name }) => name === "kube-dns-settings");
  expect(JSON.stringify(settings?.amends.objects ?? []).includes(topology.api.internalName)).toBe(bpfEnabled);
});

test("create cluster takes cilium-eni as kOps does", () => {
  const { topology, warnings } = compiled(undefined, { networking: "cilium-eni" });
  const [values] = topology.addons.installed.find(({ name }) => name === "cilium").chart.values;
  expect([warnings, topology.podNetwork.routing]).toEqual([[], "cloud-addresses"]);
  expect(values).toMatchObject({ ipam: { mode: "eni" }, kubeProxyReplacement: true });
});
