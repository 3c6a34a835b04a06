import { CERT_MANAGER, type CertManagerSettings, certManagerFor } from "../../../addons/cert-manager.js";
import { CLUSTER_ZONE, EXTERNAL_DNS, type ExternalDnsFacts, externalDnsFor } from "../../../addons/external-dns.js";
import { sortedSet } from "../../../base/order.js";
import { concat, type Text } from "../../../graph/value.js";
import { MACHINE_CREDENTIALS } from "../../../model/addons/credentials.js";
import { allow, type Statement } from "../policy.js";
import { credentialsOf, regionalCredentialsOf, withRegion } from "./credentials.js";
import { type AwsAddon, actions, type PolicyScope } from "./permissions.js";

// The add-ons that write DNS records.

export const externalDns: AwsAddon<unknown, object> = externalDnsFor({
  provider: "aws",
  permissions: { serviceAccount: EXTERNAL_DNS, roles: ["master"], statements: recordStatements },
  credentials: (input) => withRegion(credentialsOf(input, EXTERNAL_DNS), input),
  args: () => [],
});

export const certManager: AwsAddon<CertManagerSettings> = certManagerFor({
  // Its chart cannot put it on the masters' network, so it has permissions only as itself.
  permissions: { serviceAccount: CERT_MANAGER, roles: [], statements: challengeStatements },
  credentials: (input) =>
    input.settings.hostedZoneIDs?.length ? regionalCredentialsOf(input, CERT_MANAGER) : MACHINE_CREDENTIALS,
  check({ context, cluster, settings, place }) {
    if (!settings.hostedZoneIDs?.length || cluster.workloadIdentity?.forAddons) return;
    const message = "cert-manager has no role of its own, so it cannot answer DNS-01 challenges";
    context.problems.warn(
      place.at("hostedZoneIDs"),
      message,
      "Set spec.iam.useServiceAccountExternalPermissions, with a discoveryStore.",
    );
  },
});

function zoneArn({ partition }: PolicyScope, id: Text): Text {
  return concat(`arn:${partition}:route53:::hostedzone/`, id);
}

/** The policy of external-dns's tutorial for AWS, on the zones that it is given. */
function recordStatements(scope: PolicyScope, { zones }: ExternalDnsFacts): Statement[] {
  const arns = zones.map((zone) => zoneArn(scope, zone ?? scope.deployed(CLUSTER_ZONE)));
  const writes = actions("route53", "ChangeResourceRecordSets ListResourceRecordSets ListTagsForResources");
  return [
    allow("RecordsFindZones", ["route53:ListHostedZones"], ["*"]),
    ...(arns.length > 0 ? [allow("RecordsWrite", writes, arns)] : []),
  ];
}

/** A challenge is a TXT record, so it may write no other. */
function challengeStatements(scope: PolicyScope, { hostedZoneIDs = [] }: Partial<CertManagerSettings>): Statement[] {
  if (hostedZoneIDs.length === 0) return [];
  const zones = sortedSet(hostedZoneIDs).map((id) => zoneArn(scope, id));
  const onlyText = { "ForAllValues:StringEquals": { "route53:ChangeResourceRecordSetsRecordTypes": ["TXT"] } };
  return [
    allow("ChallengesFindZones", ["route53:ListHostedZonesByName"], ["*"]),
    allow("ChallengesRead", ["route53:ListResourceRecordSets"], zones),
    allow("ChallengesWrite", ["route53:ChangeResourceRecordSets"], zones, onlyText),
    allow("ChallengesAwait", ["route53:GetChange"], [`arn:${scope.partition}:route53:::change/*`]),
  ];
}
