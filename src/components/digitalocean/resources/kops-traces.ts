import { KOPS_COMPLETED_SPEC, type KopsTraces, mainMembers } from "../../kops-guards.js";
import type { DigitalOceanTopology } from "../facts.js";
import { dashed, spacesRegionOf } from "../names.js";

const FILE_TYPE = "digitalocean_spaces_bucket_object";
const KOPS_VOLUME_LENGTH = 64;

export function kopsTraces(topology: DigitalOceanTopology): KopsTraces {
  const region = spacesRegionOf(topology);
  const volumeOf = (member: string): string =>
    dashed(`kops-${member}.etcd-main.${topology.name}`).slice(0, KOPS_VOLUME_LENGTH);
  return {
    resources: [
      {
        type: "digitalocean_volume",
        names: mainMembers(topology).map(volumeOf),
        standIn: { name: "none", region, size: 1 },
      },
      { type: FILE_TYPE, names: [KOPS_COMPLETED_SPEC], standIn: { region, bucket: "none", key: "none" } },
    ],
    fileTypes: [FILE_TYPE],
    listing: (bucket, prefix) => ({
      type: "digitalocean_spaces_bucket_objects",
      args: { region, bucket, prefix },
      list: "keys",
      member: null,
      pulumiToken: "digitalocean:index/getSpacesBucketObjects:getSpacesBucketObjects",
    }),
  };
}
