import { join } from "node:path";
import type { Image, Recipe } from "../images.js";
import { built } from "../toolset.js";

const file = (name: string): string => join(built.conformance, name);
const debian: Recipe = ["tree", file("root")];
const coreDns: Recipe = ["program", join(built.addons, "coredns"), "/coredns"];
const agnhost: Recipe[] = [debian, coreDns, ["agnhost", built.conformance]];

/** The tests' images, after their Dockerfiles, but all on Debian. pause and etcd are every lab's. */
export const conformanceImages: readonly Image[] = [
  { name: "busybox", layers: [["busybox"], ["program", file("busybox/busybox"), "/bin/sh"]], command: ["sh"] },
  { name: "agnhost", layers: agnhost, entrypoint: ["/agnhost"], command: ["pause"] },
  ...["nautilus", "kitten"].map((name) => ({
    name,
    layers: [...agnhost, ["tree", file(`images/${name}/html`)] as const],
    entrypoint: ["/agnhost"],
    command: ["test-webserver"],
  })),
  { name: "glibc-dns-testing", layers: [debian, coreDns], command: ["bash"] },
  { name: "nginx", layers: [debian], command: ["nginx", "-g", "daemon off;"] },
  { name: "nonewprivs", layers: [["setuid", file("nonewprivs"), "/usr/local/bin/nnp"]], command: ["nnp"] },
  {
    name: "sample-apiserver",
    layers: [["busybox"], ["program", file("sample-apiserver"), "/sample-apiserver"]],
    entrypoint: ["/sample-apiserver"],
  },
];
