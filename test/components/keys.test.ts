import { describe, expect, test } from "vitest";
import { run, useWorkspace } from "../cli/create/harness.js";
import { aws, change } from "../review/findings/support.js";
import { compiled, draft, edited } from "../support/clusters.js";

const GCE = { zones: ["us-central1-a"], project: "demo-project" };
const AWS_KEY = "arn:aws:kms:eu-west-1:111122223333:key/1234abcd";
const GCE_KEY = "projects/demo-project/locations/us-central1/keyRings/r/cryptoKeys/k";
const copying =
  (copyTo) =>
  ({ spec }) =>
    Object.assign(spec.keelson, { etcd: { backup: { copyTo } } });
const statementsOf = ({ terraform }, role) =>
  Object.entries(terraform.resource.aws_iam_role_policy)
    .filter(([name]) => name.startsWith(role))
    .flatMap(([, { policy }]) => JSON.parse(policy).Statement);

test("a new cluster encrypts its Secrets", () => {
  expect([draft().spec.encryptionConfig, draft(GCE).spec.encryptionConfig]).toEqual([true, true]);
});

describe("a customer's KMS key", () => {
  test("on AWS encrypts etcd's volumes and the store, which only masters may write", () => {
    const cluster = compiled(undefined, { kmsKey: AWS_KEY });
    expect(cluster.all("aws_ebs_volume").map(({ kms_key_id }) => kms_key_id)).toEqual([AWS_KEY, AWS_KEY]);
    expect(JSON.stringify(cluster.all("aws_s3_bucket_server_side_encryption_configuration"))).toContain(AWS_KEY);
    const unlocking = (role) => statementsOf(cluster, role).find(({ Sid }) => Sid === "UnlockStore");
    expect(unlocking("masters").Action).toEqual(["kms:Decrypt", "kms:GenerateDataKey"]);
    expect(unlocking("nodes")).toMatchObject({
      Action: ["kms:Decrypt"],
      Resource: [AWS_KEY],
      Condition: { StringEquals: { "kms:ViaService": "s3.eu-west-1.amazonaws.com" } },
    });
  });

  test("on Compute Engine encrypts etcd's disks and the store", () => {
    const { all } = compiled(undefined, { ...GCE, kmsKey: GCE_KEY });
    for (const resource of [...all("google_compute_disk"), ...all("google_storage_bucket")]) {
      expect(JSON.stringify(resource)).toContain(GCE_KEY);
    }
  });

  test("on Compute Engine replaces no disk of a manifest that only had kmsKeyId, which used to be ignored", () => {
    const { all, warnings } = compiled(({ spec }) => delete spec.keelson.storeKmsKey, { ...GCE, kmsKey: GCE_KEY });
    expect(JSON.stringify(all("google_compute_disk"))).not.toContain(GCE_KEY);
    expect(warnings.join()).toContain("storeKmsKey");
  });

  test.each([
    [{}, "arn:aws:kms:eu-west-1:111122223333:alias/mine"],
    [{}, GCE_KEY],
    [GCE, AWS_KEY],
  ])("of the wrong form is refused", (options, kmsKey) => {
    expect(() => draft({ ...options, kmsKey })).toThrow(/is not the (ARN|name) of a (Cloud )?KMS key/);
  });

  test("is dangerous to change", () => {
    const using =
      (storeKmsKey) =>
      ({ spec }) =>
        Object.assign(spec.keelson, { storeKmsKey });
    expect(change(aws, using(AWS_KEY)).warnings).toContain("data-loss:store");
    expect(change(aws, using(undefined), using(AWS_KEY)).dangers).toContain("data-loss:store");
  });
});

describe("the second bucket", () => {
  test("is no resource of the cluster's, and masters reach only the cluster's folder in it", () => {
    const cluster = compiled(copying({ url: "s3://offsite/etcd/" }));
    expect(cluster.all("aws_s3_bucket")).toHaveLength(1);
    expect(statementsOf(cluster, "masters").find(({ Sid }) => Sid === "CopyBackups").Resource).toEqual(
      ["secrets", "state"].map((folder) => `arn:aws:s3:::offsite/etcd/demo.example.com/${folder}/*`),
    );
    expect(JSON.stringify(statementsOf(cluster, "nodes"))).not.toContain("offsite");
  });

  test.each([
    [{ url: "gs://offsite" }, "cannot use"],
    [{ url: "s3://team/elsewhere" }, "holds the store too"],
    [{ url: "s3://offsite", folder: ".." }, "a folder's name"],
    [{ url: "s3://offsite", region: "mars" }, "is not a region"],
  ])("%j is refused", (copyTo, reason) => {
    expect(edited(copying(copyTo), { configBase: "s3://team/demo" }).errors).toEqual([expect.stringContaining(reason)]);
  });

  test("is dangerous to drop or to move", () => {
    const first = copying({ url: "s3://offsite" });
    expect(change(aws, copying(undefined), first).dangers).toContain("protection-removed:backups");
    expect(change(aws, copying({ url: "s3://theirs" }), first).dangers).toContain("access-widened:backups");
  });
});

describe("narrowPermissions", () => {
  /** The condition under which the masters have it: null for none. */
  function conditionOf({ terraform: { resource } }, permission) {
    const [role] = Object.entries(resource.google_project_iam_custom_role).find(([, { permissions }]) =>
      permissions.includes(permission),
    );
    const binding = Object.values(resource.google_project_iam_member).find((each) => each.role.includes(`.${role}.`));
    return [binding.condition].flat()[0]?.expression ?? null;
  }
  const withGoogle = (google) => compiled(({ spec }) => Object.assign(spec.keelson, { google }), GCE);

  test("keeps a new cluster's masters from other disks and firewall rules", () => {
    const cluster = compiled(undefined, GCE);
    expect(conditionOf(cluster, "compute.disks.use")).toBe('resource.name.extract("/disks/{name}").startsWith("pvc-")');
    expect(conditionOf(cluster, "compute.firewalls.update")).toContain('startsWith("k8s")');
    expect(conditionOf(cluster, "compute.disks.get")).toBeNull();
    expect(JSON.stringify(cluster.all("google_project_iam_custom_role"))).not.toContain("compute.snapshots.");
    for (const { name } of cluster.all("google_compute_firewall")) expect(name).not.toMatch(/^k8s|-hc$|^[^-]*$/);
  });

  test("gives each add-on's own roles IDs that Google accepts", () => {
    const { all } = compiled(undefined, {
      ...GCE,
      discoveryStore: "gs://discovery",
      set: ["spec.snapshotController.enabled=true"],
    });
    const ids = all("google_project_iam_custom_role").map(({ role_id }) => role_id.replace(/\$\{.*\}/, "1".repeat(21)));
    expect(ids.filter((id) => /_(rules|disks|snapshots)_/.test(id))).toHaveLength(3);
    expect(ids.filter((id) => !/^\w{3,64}$/.test(id))).toEqual([]);
  });

  test("admits the disks that are listed, and changes nothing for a manifest without it", () => {
    expect(
      conditionOf(withGoogle({ narrowPermissions: true, additionalDisks: ["shop-"] }), "compute.disks.use"),
    ).toContain('"shop-"');
    expect(conditionOf(withGoogle({}), "compute.disks.use")).toBeNull();
  });
});

describe("create cluster --strict", () => {
  useWorkspace();
  const create = (...flags) => run("demo.k8s.local --zones eu-west-1a --strict", ...flags);

  test("refuses a cluster that nobody can administer, and writes nothing", async () => {
    expect((await create()).refusal).toMatch(/no-administrator.*--administrators/s);
    expect((await create("--administrators=arn:aws:iam::111122223333:role/Ops")).stdout).toContain("Wrote");
  });

  test.each([
    "--set=spec.keelson.aws.sessionManager=true",
    "--set=spec.sshKeyName=mine",
    "--set=spec.authentication.aws.identityMappings=[{arn: 'arn:aws:iam::111122223333:role/Ops', username: ops}]",
    "--state=s3://team",
  ])("accepts %s as a way in", async (flag) => {
    expect((await create(flag)).refusal).toBe("");
  });

  test("does not take a key for a way in while SSH is closed", async () => {
    expect((await create("--set=spec.sshKeyName=mine", "--unset=spec.sshAccess")).refusal).toContain(
      "no-administrator",
    );
  });
});
