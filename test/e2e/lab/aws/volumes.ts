import { Disk } from "../disk.js";
import type { Applied } from "./applied.js";
import type { Instance } from "./instance.js";
import type { Authorize } from "./policy.js";
import { element, listOf } from "./query.js";
import { Refusal } from "./signature.js";

/** The applied EBS volumes, as disks of the lab's instances. */
export class Volumes {
  private readonly disks = new Map<string, Disk>();
  private readonly attachments = new Map<string, { readonly instance: Instance; readonly device: string }>();

  constructor(private readonly instances: readonly Instance[]) {}

  disk(volumeId: string): Disk {
    const disk = this.disks.get(volumeId) ?? new Disk();
    this.disks.set(volumeId, disk);
    return disk;
  }

  detachAll(instance: Instance): void {
    for (const [volumeId, attachment] of this.attachments) {
      if (attachment.instance !== instance) continue;
      this.disk(volumeId).detach();
      this.attachments.delete(volumeId);
    }
  }

  describe(query: URLSearchParams, applied: Applied): string {
    const filtered = applied.volumes.filter(({ id }) => listOf(query, "Filter.1.Value").includes(id));
    const volumes =
      query.get("Filter.1.Name") === "volume-id" ? filtered : [volumeOf(applied, query.get("VolumeId.1"))];
    const items = volumes.map(({ id }) => {
      const attached = this.attachments.has(id) ? element("item", this.attachment(id)) : "";
      return element("item", element("volumeId", id), element("attachmentSet", attached));
    });
    return element("volumeSet", ...items);
  }

  attach(query: URLSearchParams, applied: Applied, authorize: Authorize): string {
    const volume = volumeOf(applied, query.get("VolumeId"));
    const instance = this.instances.find(({ id, state }) => id === query.get("InstanceId") && state === "running");
    if (!instance?.machine) throw new Refusal(400, "InvalidInstanceID.NotFound");
    authorize("ec2:AttachVolume", volume.arn, volume.tags);
    authorize("ec2:AttachVolume", volume.arn.replace(/volume\/.*/, `instance/${instance.id}`), instance.group.tags);
    if (volume.availability_zone !== instance.group.zone) throw new Refusal(400, "InvalidVolume.ZoneMismatch");
    if (this.attachments.has(volume.id)) throw new Refusal(400, "VolumeInUse");
    const device = query.get("Device") ?? "";
    const taken = [...this.attachments.values()].some((each) => each.instance === instance && each.device === device);
    if (taken || !/^\/dev\/(sd|xvd)[b-z]$/.test(device)) throw new Refusal(400, "InvalidParameterValue");

    this.attachments.set(volume.id, { instance, device });
    // As on EC2, the device appears some time after the answer.
    const path = `/dev/disk/by-id/nvme-Amazon_Elastic_Block_Store_${volume.id.replace("-", "")}`;
    void this.disk(volume.id).attach(instance.machine, path);
    return this.attachment(volume.id);
  }

  private attachment(volumeId: string): string {
    const { instance, device = "" } = this.attachments.get(volumeId) ?? {};
    return element("volumeId", volumeId) + element("instanceId", instance?.id ?? "") + element("device", device);
  }
}

function volumeOf({ volumes }: Applied, wanted: string | null): Applied["volumes"][number] {
  const volume = volumes.find(({ id }) => id === wanted);
  if (!volume) throw new Refusal(400, "InvalidVolume.NotFound");
  return volume;
}
