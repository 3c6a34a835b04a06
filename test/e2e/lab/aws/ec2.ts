import type { Moto } from "../../support/moto.js";
import type { Network } from "../network.js";
import type { Applied } from "./applied.js";
import type { Instance } from "./instance.js";
import { answerForInstances, instanceNamed } from "./instances.js";
import type { Authorize } from "./policy.js";
import { element } from "./query.js";
import { authorizeCall, ec2Arn } from "./resources.js";
import { Routes } from "./routes.js";
import { Volumes } from "./volumes.js";

/** What the calls act on. */
export interface Account {
  readonly moto: Moto;
  readonly applied: Applied;
  /** Called when an instance's filtering has changed. */
  enforce(): Promise<void>;
}

/** The calls that concern the lab's instances, since moto's own never run. */
export class Ec2 {
  readonly volumes: Volumes;
  readonly routes: Routes;

  constructor(
    network: Network,
    private readonly instances: readonly Instance[],
  ) {
    this.volumes = new Volumes(instances);
    this.routes = new Routes(network, instances);
  }

  /** Undefined for a call that is moto's to answer. */
  async answer(query: URLSearchParams, account: Account, authorize: Authorize): Promise<string | undefined> {
    const { moto, applied } = account;
    const action = query.get("Action") ?? "";
    const reply = (content = element("return", "true")) => `<${action}Response>${content}</${action}Response>`;
    const instance = () => instanceNamed(this.instances, query.get("InstanceId"));
    const range = query.get("DestinationCidrBlock") ?? "";

    switch (action) {
      case "AttachVolume":
        return reply(this.volumes.attach(query, applied, authorize));
      case "DescribeVolumes":
        authorize(`ec2:${action}`, "*");
        return reply(this.volumes.describe(query, applied));
      case "DescribeRouteTables":
        authorize(`ec2:${action}`, "*");
        return this.routes.addTo(await moto.request("ec2", `/?${query}`));
      case "CreateRoute":
        await authorizeCall(moto, "ec2", query, authorize);
        await this.routes.create(query.get("RouteTableId") ?? "", range, instance());
        return reply();
      case "DeleteRoute":
        await authorizeCall(moto, "ec2", query, authorize);
        await this.routes.delete(range);
        return reply();
      case "ModifyInstanceAttribute":
        authorize(`ec2:${action}`, ec2Arn("instance", instance().id), instance().tags);
        instance().checksAddresses = query.get("SourceDestCheck.Value") !== "false";
        await account.enforce();
        return reply();
      default: {
        const isForInstances = /Instances$|InstanceTopology|ConsoleOutput/.test(action);
        if (!isForInstances && !query.get("ResourceId.1")?.startsWith("i-")) return undefined;
        authorize(`ec2:${action}`, "*");
        return reply(await answerForInstances(query, this.instances));
      }
    }
  }
}
