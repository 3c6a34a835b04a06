import { join } from "node:path";
import { run } from "../support/command.js";
import { scratchFolder } from "../support/workspace.js";
import { built, isLongLab, minorOf, type Release, releases } from "./toolset.js";

/** A function in recipes.sh, and its arguments. */
export type Recipe = readonly [name: string, ...args: string[]];

/** What the lab has in place of a published container image. */
export interface Image {
  /** The end of its repository's name. */
  readonly name: string;
  /** It is served under every tag that begins with this, after any v. */
  readonly tag?: string;
  readonly layers: readonly Recipe[];
  readonly entrypoint?: readonly string[];
  readonly command?: readonly string[];
  readonly environment?: Readonly<Record<string, string>>;
  readonly user?: string;
}

const made = new Map<string, Promise<string>>();

/** Gives the folder that the recipe has filled. */
export function make(recipe: Recipe): Promise<string> {
  const build = async (): Promise<string> => {
    const folder = scratchFolder(recipe[0]);
    await run("bash", [join(import.meta.dirname, "recipes.sh"), ...recipe], { cwd: folder });
    return folder;
  };
  const folder = made.get(recipe.join(" ")) ?? build();
  made.set(recipe.join(" "), folder);
  return folder;
}

/** An image of one program, which is its entry point. */
export function programImage(name: string, file: string, path = `/${name}`): Image {
  return { name, layers: [["program", file, path]], entrypoint: [path] };
}

/** What kubeadm pulls for a release. */
export function releaseImages({ version, programs, etcd }: Release): Image[] {
  const tag = minorOf(version);
  const server = (name: string): Image => ({
    ...programImage(name, join(programs, name), `/usr/local/bin/${name}`),
    tag,
  });
  const proxy = server("kube-proxy");
  return [
    ...["kube-apiserver", "kube-controller-manager", "kube-scheduler"].map(server),
    { ...proxy, layers: [["iptables"], ...proxy.layers] },
    { name: "etcd", tag: etcd.minor, layers: [["etcd", etcd.programs]] },
  ];
}

const oldCoreDns: Image = {
  name: "coredns",
  layers: [["busybox"], ["old_coredns", releases["1.34"].programs]],
  entrypoint: ["/start"],
};

/** Those of every cluster, whatever its release and cloud. */
export const commonImages: readonly Image[] = [
  { name: "busybox", layers: [["busybox"]], command: ["sh"] },
  { name: "pause", layers: [["busybox"], ["pause"]], entrypoint: ["/pause"], user: "65535:65535" },
  isLongLab ? programImage("coredns", join(built.addons, "coredns")) : oldCoreDns,
  ...(built.metricsServer ? [programImage("metrics-server", built.metricsServer)] : []),
];

/** For where the real cloud controller is not built. It asks `router` for each node's route. */
export function scriptedController(router: string, name?: string): Image {
  const path = name ? `/bin/${name}` : "/cloud-controller-manager";
  return {
    name: name ?? "cloud-controller-manager",
    layers: [["busybox"], ["scripted_controller", path]],
    entrypoint: [path],
    environment: { LAB_ROUTER: router },
  };
}
