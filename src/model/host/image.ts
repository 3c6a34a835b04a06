import type { Place } from "../../base/problems.js";
import type { Context } from "../cloud.js";

const OTHER_SYSTEM =
  /(?<![a-z])(debian|flatcar|coreos|centos|rhel|redhat|rocky|alma(linux)?|fedora|suse|sles|windows|talos|xenial|bionic|focal|jammy|oracular|plucky|questing|resolute)(?![a-z])/i;
const UBUNTU_RELEASE = /ubuntu\D{0,40}(?<!arm|amd|gp)(\d\d)\.?(04|10)(?!\d)/i;

/** Only the image's name can be checked, since compiling never calls a cloud. */
export function checkImage({ cloud, problems }: Context, image: string, place: Place): void {
  if (/noble|24\.04/i.test(image)) return;
  const [, year, month] = UBUNTU_RELEASE.exec(image) ?? [];
  const isOtherUbuntu = year !== undefined && `${year}${month}` !== "2404";
  if (!isOtherUbuntu && !OTHER_SYSTEM.test(image) && !cloud.profile.unsupportedImages?.test(image)) return;
  const remedy = `Use an image of Ubuntu 24.04${cloud.profile.images.amd64 ? ", or remove this for the default" : ""}.`;
  problems.warn(place, `${image} does not look like Ubuntu 24.04, the only supported operating system`, remedy);
}
