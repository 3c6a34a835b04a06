import { describe, expect, test } from "vitest";
import { Aws } from "./lab/aws/cloud.js";
import { Google } from "./lab/google/cloud.js";
import { Lab } from "./lab/lab.js";
import { knockFrom } from "./lab/scenarios/firewall.js";
import { story } from "./lab/story.js";
import { isLongLab } from "./lab/toolset.js";

// From each project's own list of firewall requirements. Calico's is Typha's, and Cilium's is its agents' health check.
const overlays = [
  { name: "calico", vxlan: 4789, tcp: [5473], icmp: false },
  { name: "flannel", vxlan: 8472, tcp: [], icmp: false },
  { name: "cilium", vxlan: 8472, tcp: [4240], icmp: true },
];
const UNUSED_PORT = 4790;

// Calico and Flannel cannot be built here, so idle machines send what their agents would.
describe.skipIf(!isLongLab).each([
  ["AWS", Aws],
  ["Compute Engine", Google],
])("the firewall of a private topology on %s (needs the long lab)", (_, Cloud) => {
  let lab: Lab;
  let tunnels = 0;

  const pings = async (from, address) => (await from.attempt('busybox ping -c 1 -w 3 "$1"', address)).status === 0;

  async function tunnelWorks(from, to, port) {
    const id = String(++tunnels);
    const script = `ip link add "vx$1" up type vxlan id "$1" remote "$2" dstport "$3"; ip address add "100.96.$1.$4/24" dev "vx$1"`;
    await from.run(script, id, to.launch.address, String(port), "1");
    await to.run(script, id, from.launch.address, String(port), "2");
    return pings(from, `100.96.${id}.2`);
  }

  story(async () => {
    lab = await Lab.create(Cloud);
    await lab.writeManifest("--topology=private", "--node-count=2", "--networking=calico");
    await lab.apply();
    await Promise.all(lab.cloud.scaling.lacking.map((group) => lab.launchIdle(group)));
    return lab;
  });

  test.for(overlays)("passes the packets of $name between masters and nodes", async ({ name, vxlan, tcp, icmp }) => {
    lab.edit({ "spec.networking": { [name]: {} } });
    await lab.apply();
    const [[master, otherMaster], [node, otherNode]] = [lab.machines("master"), lab.machines("node")];

    for (const [from, to] of [
      [master, otherMaster],
      [master, node],
      [node, master],
      [node, otherNode],
    ]) {
      expect(await tunnelWorks(from, to, vxlan)).toBe(true);
      // Nothing listens, so a packet that arrives is refused.
      for (const port of tcp) expect(await knockFrom(from, to.launch.address, port)).toBe("refused");
      if (icmp) expect(await pings(from, to.launch.address)).toBe(true);
    }
    expect(await tunnelWorks(node, master, UNUSED_PORT)).toBe(false);
    expect(await knockFrom(node, master.launch.address, UNUSED_PORT)).toBe("silent");
  });
});
