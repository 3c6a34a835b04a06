import { describe, expect, test } from "vitest";
import { issuersOf } from "../../src/model/kubeadm/credentials.js";
import { compiled, edited } from "../support/clusters.js";

const OWN_ROLES = { discoveryStore: "s3://discovery" };
const ISSUER = "discovery.s3.eu-west-1.amazonaws.com/demo.example.com";
const policyARNs = ["arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess"];
const granting =
  (...accounts) =>
  ({ spec }) => {
    spec.iam.serviceAccountExternalPermissions = accounts.map(([namespace, name]) => ({
      namespace,
      name,
      aws: { policyARNs },
    }));
  };
const actionsOf = ({ terraform }, name) =>
  JSON.parse(terraform.resource.aws_iam_role_policy[`${name}_keelson_demo-example-com`].policy).Statement.flatMap(
    ({ Action }) => Action,
  );
const addonsOf = ({ terraform }) => terraform.locals["aws_s3_object_addons_demo-example-com_content"].join("\n");

describe("on AWS", () => {
  test("a role trusts one service account's tokens for STS, or those of the namespaces that match", () => {
    const { all, warnings } = compiled(granting(["shop", "web"], ["team-*", "reports"]), OWN_ROLES);
    const conditionOf = (name) =>
      JSON.parse(all("aws_iam_role").find((role) => role.name.startsWith(name)).assume_role_policy).Statement[0]
        .Condition;
    const audience = { [`${ISSUER}:aud`]: ["amazonaws.com"] };

    expect(warnings).toEqual([]);
    expect(conditionOf("web.shop.sa.")).toEqual({
      StringEquals: { ...audience, [`${ISSUER}:sub`]: "system:serviceaccount:shop:web" },
    });
    expect(conditionOf("reports.team-wildcard.sa.")).toEqual({
      StringEquals: audience,
      StringLike: { [`${ISSUER}:sub`]: "system:serviceaccount:team-*:reports" },
    });
  });

  test("the masters lose what the add-ons' own roles gain", () => {
    const [shared, own] = [compiled(), compiled(undefined, OWN_ROLES)];
    const gained = ["aws-cloud-controller-manager", "ebs-csi-controller-sa"].flatMap((name) =>
      actionsOf(own, `sa_kube-system_${name}`),
    );

    expect(
      actionsOf(own, "masters").filter((action) => !action.startsWith("s3:") && !action.startsWith("ecr:")),
    ).toEqual(["ec2:DescribeInstances", "ec2:DescribeVolumes", "ec2:AttachVolume"]);
    expect(actionsOf(shared, "masters")).toEqual(expect.arrayContaining(gained));
  });

  test("the new issuer signs, and the earlier one is still accepted", () => {
    expect(issuersOf(compiled(undefined, OWN_ROLES).topology.kubeadm.cluster)).toEqual([
      `https://${ISSUER}`,
      "https://kubernetes.default.svc.cluster.local",
    ]);
  });

  test("names that are too long for IAM stay apart", () => {
    const long = "a".repeat(60);
    const names = compiled(granting([long, "one"], [`${long}b`, "one"]), OWN_ROLES)
      .all("aws_iam_role")
      .map(({ name }) => name);
    expect(new Set(names).size).toBe(names.length);
    expect(Math.max(...names.map(({ length }) => length))).toBeLessThanOrEqual(64);
  });

  test("no add-on, account or value makes a machine stale", () => {
    const edit = (cluster) => {
      granting(["shop", "web"])(cluster);
      const chart = {
        repository: "https://charts.example.com",
        version: "1.0.0",
        values: { role: "$(keelson:role.shop.web)" },
      };
      cluster.spec.keelson.customAddons = [{ name: "shop", chart }];
      for (const name of [
        "podIdentityWebhook",
        "certManager",
        "awsLoadBalancerController",
        "snapshotController",
        "karpenter",
      ])
        cluster.spec[name] = { enabled: true };
    };
    const [before, after] = [compiled(undefined, OWN_ROLES), compiled(edit, OWN_ROLES)];

    expect(after.all("aws_launch_template")).toEqual(before.all("aws_launch_template"));
    expect(addonsOf(after)).toMatch(/"role": "\$\{aws_iam_role\.sa_shop_web_demo-example-com\.arn\}"/);
  });

  test.each([
    [granting(["shop", "web"]), {}, "warning: spec.iam.serviceAccountExternalPermissions[0]: the cloud cannot verify"],
    [
      granting(["a-b", "c"], ["a", "b-c"]),
      OWN_ROLES,
      "error: spec.iam.serviceAccountExternalPermissions[1]: another entry's",
    ],
    [({ spec }) => (spec.configBase = "s3://discovery/keys"), OWN_ROLES, "also holds the cluster's private keys"],
    [
      ({ spec }) => (spec.keelson.addons["aws-ebs-csi-driver"].values = { a: "$(keelson:cluster.nam)" }),
      {},
      "Did you mean $(keelson:cluster.name)?",
    ],
  ])("says what is wrong (%#)", (edit, options, message) => {
    const { errors, warnings } = edited(edit, options);
    expect([...errors, ...warnings].join("\n")).toContain(message);
  });
});

describe("on Compute Engine", () => {
  const gce = { zones: ["us-central1-a"], project: "demo-project", discoveryStore: "gs://discovery" };

  test("a service account's principal gets its roles, and the masters' account loses the add-ons'", () => {
    const grants = [{ namespace: "shop", name: "web", roles: ["roles/storage.objectViewer"], bucket: "shop" }];
    const { all, terraform, warnings } = compiled(
      ({ spec }) => (spec.keelson.google = { serviceAccountPermissions: grants }),
      gce,
    );

    expect(warnings).toEqual([]);
    expect(all("google_storage_bucket_iam_member").find(({ bucket }) => bucket === "shop")).toMatchObject({
      role: "roles/storage.objectViewer",
      member: expect.stringMatching(/^principal:\/\/iam.googleapis.com\/.*\/subject\/system:serviceaccount:shop:web$/),
    });
    const ofMasters = Object.entries(terraform.resource.google_project_iam_custom_role).filter(([name]) =>
      name.startsWith("master"),
    );
    expect(ofMasters.flatMap(([, { permissions }]) => permissions)).toEqual(["compute.instances.get"]);
  });

  test("nodes run as an existing account, and masters, who read the keys, never do", () => {
    const email = "nodes@demo-project.iam.gserviceaccount.com";
    const { all } = compiled(undefined, { ...gce, gceServiceAccount: email });
    const accounts = all("google_compute_instance_template").map(({ service_account }) => service_account.email);
    expect(accounts).toEqual([expect.stringContaining("google_service_account.master"), email]);
  });
});
