import { randomBytes } from "node:crypto";
import type { Disk } from "../disk.js";
import { type Handler, urlOf } from "../http.js";
import type { Machine } from "../machine.js";
import type { Role, ScalingGroup } from "./applied.js";
import type { Keys } from "./signature.js";

export interface Caller {
  readonly keys: Keys;
  readonly identity: Role;
}

export interface Instance extends Caller {
  readonly id: string;
  readonly address: string;
  /** As it was at the launch. */
  readonly group: ScalingGroup;
  readonly launched: Date;
  readonly tags: Record<string, string>;
  /** Those that were launched with it. */
  readonly disks: Disk[];
  state: "running" | "shutting-down" | "terminated";
  /** EC2's source and destination check. */
  checksAddresses: boolean;
  isDetached?: true;
  machine?: Machine;
}

export function newInstance(group: ScalingGroup, address: string): Instance {
  const id = `i-${randomBytes(9).toString("hex").slice(1)}`;
  const tags = {
    ...group.tags,
    "aws:autoscaling:groupName": group.cloudName,
    "aws:ec2launchtemplate:id": group.template.id,
    "aws:ec2launchtemplate:version": group.template.version,
  };
  return {
    id,
    address,
    group,
    tags,
    disks: [],
    launched: new Date(),
    identity: group.identity,
    keys: newKeys(),
    state: "running",
    checksAddresses: group.checksAddresses,
  };
}

export function newKeys(): Keys {
  const id = `ASIA${randomBytes(8).toString("hex").toUpperCase()}`;
  return { id, secret: randomBytes(30).toString("base64"), token: randomBytes(200).toString("base64") };
}

/** IMDSv2, which knows an instance by the address that it calls from. */
export function metadataService(instances: readonly Instance[]): Handler {
  return (request, response) => {
    const { headers, method, socket } = request;
    const instance = instances.find(({ address, state }) => state === "running" && address === socket.remoteAddress);
    const path = urlOf(request).pathname;
    const token = `token-${instance?.id}`;
    if (!instance) response.writeHead(403).end();
    else if (method === "PUT" && path === "/latest/api/token") {
      const life = "x-aws-ec2-metadata-token-ttl-seconds";
      response.writeHead(headers[life] ? 200 : 400, { [life]: headers[life] ?? "" }).end(token);
    } else if (headers["x-aws-ec2-metadata-token"] !== token) response.writeHead(401).end();
    else {
      const answer = metadataOf(instance)[path.replace("/latest/meta-data/", "")];
      response.writeHead(answer === undefined ? 404 : 200).end(answer);
    }
  };
}

function metadataOf({ id, address, group, keys, identity }: Instance): Record<string, string> {
  const role = identity.arn.replace(/.*\//, "");
  return {
    "instance-id": id,
    "local-ipv4": address,
    "placement/availability-zone": group.zone,
    "/latest/dynamic/instance-identity/document": JSON.stringify({ instanceId: id, region: group.zone.slice(0, -1) }),
    "iam/security-credentials/": role,
    [`iam/security-credentials/${role}`]: JSON.stringify({
      Code: "Success",
      AccessKeyId: keys.id,
      SecretAccessKey: keys.secret,
      Token: keys.token,
      Expiration: new Date(Date.now() + 3_600_000).toISOString(),
    }),
  };
}
