import { ciliumFor } from "../../../addons/cilium/addon.js";
import type { CiliumSettings } from "../../../addons/cilium/fields.js";
import type { CiliumInput } from "../../../addons/cilium/values.js";
import type { ChartValues } from "../../../model/addons/definition.js";
import { ON_MASTERS, proxyVariables } from "../../../model/addons/objects.js";
import { allow, type Statement } from "../policy.js";
import { ownershipKey } from "../tags.js";
import { credentialsOf, withRegion } from "./credentials.js";
import { type AwsAddon, ec2Actions, type PolicyScope, stringEquals } from "./permissions.js";

const SERVICE_ACCOUNT = "cilium-operator";

/** With `ipam: eni`, the operator attaches network interfaces, whose addresses pods take. */
export const cilium: AwsAddon<CiliumSettings> = ciliumFor({
  permissions: { serviceAccount: SERVICE_ACCOUNT, roles: ["master"], statements },
  values,
});

function values(input: CiliumInput): ChartValues {
  const { cluster, settings } = input;
  const { env, volumes, volumeMounts } = withRegion(credentialsOf(input, SERVICE_ACCOUNT), input);
  const tags = { [ownershipKey(cluster.name)]: "owned" };
  return {
    ipam: { mode: "eni" },
    routingMode: "native",
    eni: { enabled: true, eniTags: tags, gcTags: tags },
    // Otherwise pods in a public subnet could not reach the internet.
    enableIPv4Masquerade: !settings.disableMasquerade,
    // Every name that Linux gives an instance's interfaces: eth0, ens5, enp39s0 and enX0.
    ...(!(settings.enableNodePort && settings.enableBPFMasquerade) && { egressMasqueradeInterfaces: "e+" }),
    operator: {
      nodeSelector: ON_MASTERS.nodeSelector,
      extraEnv: [...env, ...proxyVariables(cluster)],
      extraVolumes: volumes,
      extraVolumeMounts: volumeMounts,
    },
  };
}

/** The privileges that Cilium's documentation lists for ENI mode, on the cluster's own interfaces and instances. */
function statements({ tag, ec2 }: PolicyScope, { ipam }: Partial<CiliumSettings>): Statement[] {
  if (ipam !== "eni") return [];
  const owned = (when: "Request" | "Resource"): Statement["Condition"] =>
    stringEquals({ [`aws:${when}Tag/${tag}`]: "owned" });
  const reads = ec2Actions(`DescribeInstanceTypes DescribeInstances DescribeNetworkInterfaces DescribeRouteTables
    DescribeSecurityGroups DescribeSubnets DescribeTags DescribeVpcs`);
  const changes = ec2Actions(`AssignPrivateIpAddresses AttachNetworkInterface DeleteNetworkInterface
    ModifyNetworkInterfaceAttribute UnassignPrivateIpAddresses`);
  const interfaces = ec2("network-interface");
  return [
    allow("PodsRead", reads, ["*"]),
    allow("PodsCreate", ["ec2:CreateNetworkInterface"], interfaces, owned("Request")),
    allow("PodsTagNew", ["ec2:CreateTags"], interfaces, stringEquals({ "ec2:CreateAction": "CreateNetworkInterface" })),
    allow("PodsPlace", ["ec2:CreateNetworkInterface"], ec2("subnet", "security-group")),
    allow("PodsChange", changes, ec2("network-interface", "instance"), owned("Resource")),
  ];
}
