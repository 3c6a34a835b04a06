import { CLUSTER_ZONE } from "../../../addons/external-dns.js";
import type { Text } from "../../../graph/value.js";
import type { DnsZone } from "../../../model/topology.js";
import type { AwsHandle, AwsScope, Stack } from "./stack.js";

export type RecordTarget = { readonly loadBalancer: AwsHandle<"aws_lb"> } | { readonly addresses: readonly Text[] };

export type AddRecord = (scope: AwsScope, label: string, name: string, target: RecordTarget) => void;

const TTL_SECONDS = 60;

/** Looks up the existing hosted zone, and returns a function that adds records to it. */
export function addDns(stack: Stack, vpcId: Text): AddRecord {
  const { dns } = stack.topology;
  const zoneId = dns && findZone(stack, dns, vpcId);
  if (zoneId !== null) stack.deployValues.set(CLUSTER_ZONE, zoneId);
  return (scope, label, name, target) => {
    if (zoneId === null) throw new Error(`${name} has no hosted zone`);
    const answer =
      "loadBalancer" in target
        ? {
            alias: {
              name: target.loadBalancer.ref("dnsName"),
              zoneId: target.loadBalancer.ref("zoneId"),
              evaluateTargetHealth: false,
            },
          }
        : { records: target.addresses, ttl: TTL_SECONDS };
    scope.resource(
      "aws_route53_record",
      [label],
      { zoneId, name, type: "A", ...answer },
      { deleteBeforeReplace: true },
    );
  };
}

function findZone(stack: Stack, { visibility, zone }: DnsZone, vpcId: Text): Text {
  const scope = stack.component("Network");
  const privateZone = visibility === "private";
  const isOwnNetwork = stack.topology.network.id === null;
  const zoneId =
    "id" in zone
      ? zone.id
      : scope
          .lookup("aws_route53_zone", [], {
            name: zone.name,
            privateZone,
            vpcId: privateZone && !isOwnNetwork ? vpcId : undefined,
          })
          .ref("zoneId");
  // An existing VPC's zone associations are left to its owner: removing one would break other users of the zone.
  if (privateZone && isOwnNetwork) scope.resource("aws_route53_zone_association", [], { zoneId, vpcId });
  return zoneId;
}
