import { block, type JsonObject, texts } from "../values.js";

/** Auto Scaling needs all of these to replace an instance that has failed. */
const REPLACING = ["HealthCheck", "Launch", "ReplaceUnhealthy", "Terminate"];

export function groupObstacles(args: JsonObject, role: "master" | "node"): string[] {
  const needed = role === "master" ? REPLACING : ["Launch"];
  const suspended = texts(args.suspended_processes).filter((process) => needed.includes(process));
  const isAgedOut = role === "master" && Number(args.max_instance_lifetime) > 0;
  return [
    ...suspended.map((process) => `its group suspends ${process}`),
    ...(isAgedOut
      ? ["its group terminates it at a fixed age, which the other masters may reach at the same time"]
      : []),
  ];
}

export function templateObstacles(args: JsonObject, role: "master" | "node"): string[] {
  const [profile] = texts(block(args.iam_instance_profile).name);
  const ofMasters = [
    args.instance_market_options !== undefined &&
      "it needs Spot capacity, which EC2 may take back from all masters at once",
    profile !== undefined && `it gets the instance profile ${profile}, which may lack a master's permissions`,
  ];
  return [
    block(args.placement).tenancy === "host" && "it needs a Dedicated Host, which Keelson does not allocate",
    ...(role === "master" ? ofMasters : []),
  ].filter((obstacle) => obstacle !== false);
}

export function metadataExposures({ metadata_options }: JsonObject): string[] {
  const { http_tokens, http_put_response_hop_limit: hops } = block(metadata_options);
  return [
    http_tokens !== "required" && "IMDSv1 gives them to any pod or forged request",
    Number(hops) > 1 && "a hop limit above 1 lets every pod reach the metadata service",
  ].filter((exposure) => exposure !== false);
}
