import type { AutoScalingGroup, Instance as Member } from "@aws-sdk/client-auto-scaling";
import {
  DescribeLaunchTemplatesCommand,
  DescribeLaunchTemplateVersionsCommand,
  type EC2Client,
  type Instance,
  type ResponseLaunchTemplateData,
} from "@aws-sdk/client-ec2";
import { inKeyOrder } from "../../../base/record.js";
import { isStale, type Launch } from "../../../model/staleness.js";
import { type Call, isDenied } from "./calls.js";

/** EC2 may not list a group's newest member yet, and no Auto Scaling group lists a detached instance. */
export interface Sighting {
  readonly member: Member | undefined;
  readonly instance: Instance | undefined;
}

type Template = Pick<Launch, "template" | "machineTypes">;

const NO_SUCH_VERSION = /^InvalidLaunchTemplateId\./;

/** Judges instances by what their launch template versions hold, since a new tag also makes a new version. */
export class Staleness {
  /** A numbered version never changes. */
  readonly #templates = new Map<string, Template>();

  constructor(
    private readonly ec2: EC2Client,
    private readonly call: Call,
  ) {}

  async launchOf({ LaunchTemplate, MixedInstancesPolicy, VPCZoneIdentifier }: AutoScalingGroup): Promise<Launch> {
    const mixed = MixedInstancesPolicy?.LaunchTemplate;
    const { LaunchTemplateId: id, Version = "$Default" } = mixed?.LaunchTemplateSpecification ?? LaunchTemplate ?? {};
    const version = id && Version.startsWith("$") ? await this.#resolve(id, Version) : Version;
    const { template, machineTypes } = await this.#template(id, version);
    const overrides = mixed?.Overrides ?? [];
    return {
      template,
      subnets: VPCZoneIdentifier?.match(/[^,\s]+/g) ?? [],
      // An override without a type picks by attributes.
      machineTypes: overrides.length > 0 ? overrides.flatMap(({ InstanceType }) => InstanceType ?? []) : machineTypes,
    };
  }

  async isStale({ member, instance }: Sighting, group: Launch): Promise<boolean> {
    const { LaunchTemplateId, Version } = member?.LaunchTemplate ?? {
      LaunchTemplateId: tagOf(instance, "aws:ec2launchtemplate:id"),
      Version: tagOf(instance, "aws:ec2launchtemplate:version"),
    };
    const { template } = await this.#template(LaunchTemplateId, Version);
    const [subnet, type] = [instance?.SubnetId, member?.InstanceType ?? instance?.InstanceType];
    return isStale({ template, subnets: subnet ? [subnet] : [], machineTypes: type ? [type] : [] }, group);
  }

  /** A version that cannot be read equals only itself. */
  async #template(id: string | undefined, version: string | undefined): Promise<Template> {
    const name = `${id} ${version}`;
    const known = this.#templates.get(name);
    if (known) return known;
    const data = id && version ? await this.#read(id, version) : undefined;
    const template = {
      template: data ? JSON.stringify([id, { ...data, TagSpecifications: undefined }], inKeyOrder) : name,
      machineTypes: data?.InstanceType ? [data.InstanceType] : [],
    };
    this.#templates.set(name, template);
    return template;
  }

  /** Undefined for a version that is deleted, and for a caller who may not read versions. */
  #read(id: string, version: string): Promise<ResponseLaunchTemplateData | undefined> {
    const command = new DescribeLaunchTemplateVersionsCommand({ LaunchTemplateId: id, Versions: [version] });
    return this.call("ec2:DescribeLaunchTemplateVersions", async () => {
      try {
        return (await this.ec2.send(command)).LaunchTemplateVersions?.[0]?.LaunchTemplateData;
      } catch (error) {
        if (isDenied(error) || (error instanceof Error && NO_SUCH_VERSION.test(error.name))) return undefined;
        throw error;
      }
    });
  }

  /** Keelson sets a numbered version, but someone may have chosen `$Latest` or `$Default` in the console. */
  async #resolve(id: string, alias: string): Promise<string> {
    const { LaunchTemplates: [template] = [] } = await this.call("ec2:DescribeLaunchTemplates", () =>
      this.ec2.send(new DescribeLaunchTemplatesCommand({ LaunchTemplateIds: [id] })),
    );
    return String(alias === "$Latest" ? template?.LatestVersionNumber : template?.DefaultVersionNumber);
  }
}

export function tagOf(resource: Pick<Instance, "Tags"> | undefined, key: string): string | undefined {
  return resource?.Tags?.find(({ Key }) => Key === key)?.Value;
}
