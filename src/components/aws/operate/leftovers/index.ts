import { AutoScalingClient } from "@aws-sdk/client-auto-scaling";
import { EC2Client } from "@aws-sdk/client-ec2";
import { ElasticLoadBalancingClient } from "@aws-sdk/client-elastic-load-balancing";
import { ElasticLoadBalancingV2Client } from "@aws-sdk/client-elastic-load-balancing-v2";
import type { Leftovers } from "../../../../operate/delete/leftover.js";
import { type S3Version, s3Versions } from "../../../s3/operate/versions.js";
import type { AwsTopology } from "../../facts.js";
import { MAX_ATTEMPTS, requestHandler } from "../calls.js";
import { openSession } from "../session.js";
import { openBucket } from "../store.js";
import { failure } from "./calls.js";
import { groupSizes, instances, launchTemplates, warmPools } from "./instances.js";
import { classicLoadBalancers, loadBalancers, targetGroups } from "./load-balancers.js";
import { interfaces, routes } from "./network.js";
import { mtuRules, rulesFor, securityGroups } from "./security.js";
import { snapshots, volumes } from "./volumes.js";

export async function openAwsLeftovers(topology: AwsTopology): Promise<Leftovers<S3Version>> {
  const { name, region, store, addons } = topology;
  const session = await openSession(topology);
  const config = { region, credentials: session.credentials, requestHandler, maxAttempts: MAX_ATTEMPTS };
  const scaling = new AutoScalingClient(config);
  const ec2 = new EC2Client(config);
  const classic = new ElasticLoadBalancingClient(config);
  const v2 = new ElasticLoadBalancingV2Client(config);
  const bucket = openBucket(topology, session);
  return {
    stages: [
      () => warmPools(scaling, name),
      () => groupSizes(scaling, name),
      () => instances(ec2, name),
      // Others need no permission to list them.
      async () => (addons.installed.some((addon) => addon.name === "karpenter") ? launchTemplates(ec2, name) : []),
      // Before the other rules, through which they are found.
      async () => mtuRules(ec2, await loadBalancers(v2, name)),
      // Before the load balancers, since some rules can be identified only by a load balancer's name.
      async () => rulesFor(ec2, await securityGroups(ec2, name), await loadBalancers(v2, name)),
      () => classicLoadBalancers(classic, name),
      () => loadBalancers(v2, name),
      () => targetGroups(v2, name),
      () => routes(ec2, topology),
      () => interfaces(ec2, name),
      () => securityGroups(ec2, name),
      () => volumes(ec2, name),
      () => snapshots(ec2, name),
    ],
    versions: s3Versions(bucket, store.prefix, failure),
    deploymentId: /^sg-[0-9a-f]+$/,
    copyCommand: "aws s3 sync --exclude '*keys.json'",
    close() {
      for (const client of [scaling, ec2, classic, v2, bucket.client]) client.destroy();
    },
  };
}
