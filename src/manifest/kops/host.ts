import * as z from "zod";
import { matching } from "../scalars.js";
import { lowerCaseHost, spelt } from "../spelling.js";
import { containerd, sha256, webAddress } from "./host-containerd.js";

const roles = z.array(z.enum(["Master", "ControlPlane", "Node", "Bastion", "APIServer"])).optional();

const unit = matching(/^[\w:@][\w:@.\\-]{0,200}$/, "a systemd unit's name", "Write it like kubelet.service.");

const hook = z.object({
  name: unit.optional().describe("The unit's name. .service is added if it has no type. Default: kops-hook-<index>."),
  disabled: z.boolean().optional().describe("Stops and disables the unit of that name instead."),
  roles: roles.describe("The roles whose instances run it. Default: masters and nodes."),
  requires: z.array(unit).optional().describe("Units that it needs."),
  before: z.array(unit).optional().describe("Units that wait for it, such as kubelet.service."),
  manifest: z
    .string()
    .optional()
    .describe("The unit's [Service] section. It appears in generated files, so it must not be secret."),
  useRawManifest: z.boolean().optional().describe("Takes manifest as the whole unit, without requires and before."),
  execContainer: z
    .object({
      image: matching(/^[A-Za-z0-9][\w.:/@-]*$/, "an image's name", "Write it like example.com/name:1.0.").describe(
        "An image that needs no login.",
      ),
      command: z.array(z.string()).optional().describe("The command and its arguments."),
      environment: z.record(z.string(), z.string()).optional().describe("Its variables."),
    })
    .optional()
    .describe("A privileged container to run, on the host's network and with its root at /rootfs."),
});

const volumeMount = z.object({
  device: matching(/^\/dev\/[\w./-]+$/, "a device", "Write it like /dev/xvdd.").describe(
    "The device of one of the group's volumes, or a local disk's.",
  ),
  path: matching(/^(\/(?!\.\.?(\/|$))[\w.@+-]+)+\/?$/, "a folder", "Write it like /var/lib/containerd.").describe(
    "Where it is mounted.",
  ),
  filesystem: z.enum(["ext4", "xfs"]).optional().describe("Made only if the device is blank. Default: ext4."),
  formatOptions: z
    .array(matching(/^.+$/, "an argument", "Give one line."))
    .optional()
    .describe("Arguments for mkfs."),
  mountOptions: z
    .array(matching(/^[^\s]+$/, "an option", "Write it like noatime."))
    .optional()
    .describe("Options for mount."),
});

const fileAsset = z.object({
  name: z.string().optional().describe("The file's name. Without a path, the file is /srv/kubernetes/assets/<name>."),
  path: z.string().optional().describe("An absolute path on the machine."),
  roles: roles.describe("The roles whose instances get the file. Default: masters and nodes."),
  content: z
    .string()
    .optional()
    .describe("The file's content. It appears in generated files and in state, so it must not be secret."),
  isBase64: z.boolean().optional().describe("Whether content is base64-encoded."),
  mode: matching(/^0?[0-7]{3,4}$/, "a file mode", 'Write it in octal and in quotes, like "0644".')
    .optional()
    .describe('The file mode, in octal. Default: "0440".'),
});

const userDataPart = z.object({
  name: matching(/^\w[\w .+@=-]{0,99}$/, "a usable file name", "Use letters, digits, dots and hyphens.").describe(
    "The part's file name. cloud-init runs scripts in the order of their names.",
  ),
  type: z
    .enum([
      "text/x-shellscript",
      "text/cloud-config",
      "text/cloud-boothook",
      "text/cloud-config-archive",
      "text/part-handler",
      "text/upstart-job",
      "text/x-include-url",
      "text/x-include-once-url",
    ])
    .describe("The part's MIME type, which tells cloud-init how to handle it."),
  content: z.string().min(1).describe("The part's content. It counts towards the cloud's size limit on user data."),
});

const registry = spelt(
  matching(
    /^(https?:\/\/)?[a-zA-Z0-9.-]+(:\d+)?(\/[a-z0-9._-]+)*\/?$/,
    "a registry",
    "Write it like registry.example.com/kubernetes.",
  ),
  lowerCaseHost,
);

const shared = {
  containerd: containerd.optional().describe("The container runtime. A group's settings override the cluster's."),
  fileAssets: z
    .array(fileAsset)
    .optional()
    .describe("Files to write on each instance. A group's file overrides the cluster's with the same path."),
  sysctlParameters: z
    .array(matching(/^\s*[\w*][\w./*:@-]*\s*=[ \t]*\S.*\s*$/, "a kernel parameter", "Write it like vm.swappiness=10."))
    .optional()
    .describe("Kernel parameters, each NAME=VALUE. A group's override the cluster's."),
  packages: z
    .array(matching(/^[a-z0-9][a-z0-9+.-]*[a-z0-9+](=[\w.+~:-]+)?$/, "a package", "Write it like nfs-common."))
    .optional()
    .describe("Extra Ubuntu packages to install."),
  hooks: z
    .array(hook)
    .optional()
    .describe("systemd units to start at each boot. A group's overrides the cluster's of the same name."),
  updatePolicy: z
    .enum(["automatic", "external"])
    .optional()
    .describe("Whether Ubuntu installs security updates by itself. Default: as the image does."),
};

export const clusterHost = {
  ...shared,
  ntp: z
    .object({ managed: z.boolean().optional().describe("False leaves the clock to the image. Default: true.") })
    .optional()
    .describe("Has chrony follow the cloud's time server. Default: the image keeps its own clock."),
  assets: z
    .object({
      containerRegistry: registry.optional().describe("A registry that holds copies of the cluster's own images."),
      containerProxy: registry.optional().describe("A pull-through registry, used in the same way."),
      fileRepository: webAddress.optional().describe("A server that holds each download under its original path."),
    })
    .optional()
    .describe("Mirrors for container images and downloads."),
};

export const groupHost = {
  ...shared,
  volumeMounts: z.array(volumeMount).optional().describe("Devices to format and mount before anything else starts."),
  additionalUserData: z.array(userDataPart).optional().describe("Extra user data parts for cloud-init."),
};

/** Under `spec.keelson`. */
export const hostSettings = {
  checksums: z
    .record(z.string(), sha256)
    .optional()
    .describe(
      "The SHA-256 of downloads, by original URL, for versions that the catalogue lacks or builds of your own.",
    ),
};
