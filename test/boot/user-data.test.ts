import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { booted } from "../support/boot.js";
import { edited, privateOptions } from "../support/clusters.js";

const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const part = (content) => [{ name: "mine.sh", type: "text/x-shellscript", content }];

describe("user data", () => {
  test("names its group's bundle and that bundle's hash, which covers the shared ones", () => {
    const { userData, objects } = booted();
    const [environment] = parse(userData["master-eu-west-1a"]).write_files;
    const own = objects["config/masters/groups/master-eu-west-1a.txt"];
    expect(environment.content).toContain('KEELSON_BUNDLE="config/masters/groups/master-eu-west-1a.txt"');
    expect(environment.content).toContain(`KEELSON_BUNDLE_SHA256="${sha256(own)}"`);
    for (const key of ["config/nodes/program.txt", "config/masters/program-master.txt"]) {
      expect(own).toContain(`${sha256(objects[key])} ${key}`);
    }
    expect(own).not.toContain("addons.txt");
  });

  test("a node fetches nothing that only masters may read", () => {
    const { userData, objects } = booted();
    expect(userData.nodes + objects["config/nodes/groups/nodes.txt"]).not.toContain("config/masters/");
  });

  test("a change to a node group leaves the masters' as it was", () => {
    const before = booted().userData;
    const after = booted(({ nodes, addGroup }) => {
      nodes.nodeLabels = { team: "a" };
      addGroup("more", structuredClone(nodes));
    }).userData;
    expect(after["master-eu-west-1a"]).toBe(before["master-eu-west-1a"]);
    expect(after.nodes).not.toBe(before.nodes);
  });

  test("leaves half of EC2's 16 KB free with 100 labels, a CA bundle and a proxy", () => {
    const { userData, objects } = booted(({ spec, groups }) => {
      const nodeLabels = Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`label-${n}`, "v".repeat(60)]));
      for (const group of Object.values(groups)) group.nodeLabels = nodeLabels;
      const content = `${"A".repeat(64)}\n`.repeat(3000);
      spec.fileAssets = [{ name: "ca", path: "/usr/local/share/ca-certificates/company.crt", content }];
      spec.egressProxy = { httpProxy: { host: "proxy.example.com", port: 3128 } };
    }, privateOptions);
    expect(objects["config/nodes/groups/nodes.txt"].length).toBeGreaterThan(200_000);
    for (const text of Object.values(userData)) expect(Buffer.byteLength(text)).toBeLessThan(8192);
    expect(userData.nodes).toContain('https_proxy="http://proxy.example.com:3128"');
  });

  test("is no longer than the release's, so that all additionalUserData that fitted still does", () => {
    const { locals } = JSON.parse(readFileSync("out/terraform/minimal.example.com/main.tf.json", "utf8"));
    const lengths = Object.entries(locals).flatMap(([name, text]) => (name.includes("user") ? text.length : []));
    expect(lengths).not.toEqual([]);
    expect(Math.max(...lengths)).toBeLessThanOrEqual(7328);
  });

  test("too much of the user's own is refused, with a way out", () => {
    const { errors } = edited(({ nodes }) => {
      nodes.additionalUserData = part("#".repeat(10_000));
    });
    expect(errors).toEqual([expect.stringMatching(/additionalUserData.*EC2 allows 16384.*fileAssets/s)]);
  });

  test("a part cannot end itself by quoting the boundary", () => {
    const { userData } = booted(({ nodes }) => {
      nodes.additionalUserData = part("#!/bin/sh\ncat <<END\n--keelson--\nEND\n");
    });
    const [, boundary] = /boundary="(.*)"/.exec(userData.nodes);
    expect(userData.nodes.split(`--${boundary}`)).toHaveLength(4);
  });

  test("a bastion has none of Keelson's", () => {
    expect(booted(undefined, { ...privateOptions, bastion: true }).userData.bastions).toBeUndefined();
  });
});

test("the deployment gives each slot its address and both volumes", () => {
  const { slots, id } = JSON.parse(booted(undefined, privateOptions).objects["config/nodes/deployment.json"]);
  expect(id).toBe("aws_security_group.deployment_demo-example-com");
  expect(slots).toHaveLength(3);
  expect(slots[1]).toEqual({
    name: "master-eu-west-1b",
    address: "aws_network_interface.master-eu-west-1b_demo-example-com",
    publicAddress: null,
    volumes: {
      main: "aws_ebs_volume.etcd-main_b_demo-example-com",
      events: "aws_ebs_volume.etcd-events_b_demo-example-com",
    },
  });
});

test("a master's extra volume cannot take etcd's device", () => {
  const { errors } = edited(({ master }) => {
    master.volumes = [{ device: "/dev/sdu", size: 10 }];
  });
  expect(errors).toEqual([expect.stringContaining("taken by etcd")]);
});
