import { describe, expect, test } from "vitest";
import { change, edited, gce, judge, publicAws, side } from "./support.js";

const OTHER_ACCOUNT = "arn:aws:iam::444455556666:root";
const BUCKET = "${aws_s3_bucket.demo-example-com.arn}";
const first = (byName) => Object.values(byName)[0];

const base = side(publicAws);
const onAws = (edit) => judge(base, edited(base, edit));
const editPolicy = (type, argument) => (edit) => (resources) => {
  const policy = JSON.parse(first(resources[type])[argument]);
  edit(policy);
  first(resources[type])[argument] = JSON.stringify(policy);
};
const trustPolicy = editPolicy("aws_iam_role", "assume_role_policy");
const bucketPolicy = editPolicy("aws_s3_bucket_policy", "policy");

describe.each([
  ["trust policy", trustPolicy, { Action: "sts:AssumeRole" }],
  ["bucket policy", bucketPolicy, { Action: "s3:GetObject", Resource: `${BUCKET}/*` }],
])("a %s", (_, policy, scope) => {
  const allowing = (fields) => policy(({ Statement }) => Statement.push({ Effect: "Allow", ...scope, ...fields }));
  const anyoneIf = (operator, key, value) => allowing({ Principal: "*", Condition: { [operator]: { [key]: value } } });

  test.each([
    { Principal: "*" },
    { Principal: { AWS: "*" } },
    { Principal: { AWS: [OTHER_ACCOUNT, "*"] } },
    { Principal: { Service: "ec2.amazonaws.com", AWS: ["*"] } },
    { Principal: { Federated: "*" } },
    { NotPrincipal: { AWS: OTHER_ACCOUNT } },
    { Principal: "*", Condition: {} },
  ])("is public with %j", (fields) => {
    expect(onAws(allowing(fields)).dangers).toEqual(["access-widened:public"]);
  });

  test("is public with a statement that is not in a list", () => {
    const single = policy((document) => (document.Statement = { Effect: "Allow", Principal: "*", ...scope }));
    expect(onAws(single).dangers).toContain("access-widened:public");
  });

  test.each([
    ["Bool", "aws:SecureTransport", "true"],
    ["StringEquals", "aws:Referer", "secret"],
    ["StringEquals", "sts:ExternalId", "secret"],
    ["StringNotEquals", "aws:PrincipalAccount", "444455556666"],
    ["StringEqualsIfExists", "aws:PrincipalOrgID", "o-a1b2c3d4e5"],
    ["ForAllValues:StringEquals", "aws:PrincipalOrgID", "o-a1b2c3d4e5"],
    ["StringLike", "aws:PrincipalOrgID", ["o-a1b2c3d4e5", "o-*"]],
    ["ArnLike", "aws:PrincipalArn", "arn:aws:iam::*:role/admin"],
    ["StringEquals", "aws:PrincipalAccount", "$${aws:PrincipalAccount}"],
    ["StringEquals", "aws:userid", "anonymous"],
    ["IpAddress", "aws:SourceIp", ["0.0.0.0/1", "128.0.0.0/1"]],
    ["NotIpAddress", "aws:SourceIp", "203.0.113.0/24"],
  ])("is public despite %s %s %j", (...condition) => {
    expect(onAws(anyoneIf(...condition)).dangers).toEqual(["access-widened:public"]);
  });

  test.each([
    ["StringEquals", "aws:PrincipalOrgID", "o-a1b2c3d4e5"],
    ["StringEquals", "AWS:principalaccount", ["444455556666"]],
    ["StringEquals", "aws:PrincipalAccount", "$${aws:ResourceAccount}"],
    ["ArnLike", "aws:PrincipalArn", "arn:aws:iam::444455556666:role/ci-*"],
    ["ForAnyValue:StringLike", "aws:PrincipalOrgPaths", "o-a1b2c3d4e5/r-ab12/*"],
    ["IpAddress", "aws:SourceIp", ["203.0.113.0/24", "198.51.100.7"]],
  ])("is only wider with %s %s %j", (...condition) => {
    expect(onAws(anyoneIf(...condition))).toMatchObject({ dangers: [], warnings: ["access-widened:iam"] });
  });

  test("becomes public when its condition goes, and not when it gains one", () => {
    const open = edited(base, allowing({ Principal: "*" }));
    const narrow = edited(base, anyoneIf("StringEquals", "aws:PrincipalOrgID", "o-a1b2c3d4e5"));
    expect(judge(narrow, open).dangers).toEqual(["access-widened:public"]);
    for (const after of [narrow, open, base]) expect(judge(open, after).findings).toEqual([]);
  });

  test("becomes public when the Deny that held everyone back goes", () => {
    const outsiders = {
      Effect: "Deny",
      Principal: "*",
      Condition: { StringNotEquals: { "aws:PrincipalOrgID": "o-1" } },
    };
    const open = allowing({ Principal: "*" });
    const held = edited(base, (resources) => [open, allowing(outsiders)].map((edit) => edit(resources)));
    expect(judge(held, edited(base, open)).dangers).toEqual(["access-widened:public"]);
  });

  test("that names another account is a warning", () => {
    expect(onAws(allowing({ Principal: { AWS: OTHER_ACCOUNT } }))).toMatchObject({
      dangers: [],
      warnings: ["access-widened:iam"],
      rights: [{ principal: OTHER_ACCOUNT, actions: [scope.Action] }],
    });
  });

  test("is judged against a base that has only its output", () => {
    const { dangers } = judge({ ...base, topology: null }, edited(base, allowing({ Principal: "*" })));
    expect(dangers).toEqual(["access-widened:public"]);
  });
});

describe("the Deny that protects the keys", () => {
  const denial = (edit) => bucketPolicy(({ Statement }) => edit(Statement.find(({ Sid }) => Sid === "KeepKeysSecret")));
  const exempting = (arn) => denial(({ Condition }) => Condition.ArnNotLike["aws:PrincipalArn"].push(arn));

  test.each([
    ["is removed", bucketPolicy(({ Statement }) => Statement.pop())],
    ["goes with its policy", (resources) => delete resources.aws_s3_bucket_policy],
    ["moves to another bucket", (resources) => (first(resources.aws_s3_bucket_policy).bucket = "other")],
    ["loses an action", denial(({ Action }) => Action.splice(Action.indexOf("s3:GetObjectVersion"), 1))],
    ["covers one file", denial((statement) => (statement.Resource = `${BUCKET}/secrets/x`))],
    ["applies to one account", denial((statement) => (statement.Principal = { AWS: OTHER_ACCOUNT }))],
    ["gains a condition", denial(({ Condition }) => (Condition.Bool = { "aws:SecureTransport": "false" }))],
    ["exempts everyone", exempting("*")],
    ["exempts every account", exempting("arn:aws:iam::*:*")],
    ["exempts every role", exempting("arn:aws:iam::123456789012:role/*")],
  ])("%s", (_, edit) => {
    expect(onAws(edit).dangers).toEqual(["access-widened:keys"]);
    expect(judge(edited(base, edit), base).dangers).toEqual([]);
  });

  test("that exempts the nodes is a warning about the keys", () => {
    const { said } = onAws(exempting("${aws_iam_role.nodes_demo-example-com.arn}"));
    expect(said("access-widened:iam")).toContain("With the cluster's keys, nodes can act");
  });

  test("is weakened by an administrator that matches every role, and not by a narrower pattern", () => {
    const administrator = (name) =>
      change(publicAws, ({ spec }) => (spec.keelson.administrators = [`arn:aws:iam::123456789012:role/${name}`]));
    expect(administrator("*").dangers).toEqual(["access-widened:keys"]);
    expect(administrator("*AWSReservedSSO_Admin_*")).toMatchObject({ dangers: [], warnings: ["access-widened:iam"] });
  });

  test("may be widened, and the Deny of plain HTTP may go with a warning", () => {
    expect(onAws(denial((statement) => (statement.Action = "s3:*"))).findings).toEqual([]);
    expect(onAws(bucketPolicy(({ Statement }) => Statement.shift()))).toMatchObject({
      dangers: [],
      warnings: ["access-widened:iam"],
    });
  });
});

test.each([
  ["is removed", (resources) => delete resources.aws_s3_bucket_public_access_block],
  ["is weakened", (resources) => (first(resources.aws_s3_bucket_public_access_block).block_public_policy = false)],
  ["moves to another bucket", (resources) => (first(resources.aws_s3_bucket_public_access_block).bucket = "other")],
])("the public access block %s", (_, edit) => {
  expect(onAws(edit).dangers).toEqual(["access-widened:store"]);
  expect(judge(edited(base, edit), base).dangers).toEqual([]);
});

test.each(["{", "[]", '${file("policy.json")}', '{"Statement":["x"]}'])("the policy %s is not compared", (policy) => {
  const broken = edited(base, (resources) => (first(resources.aws_s3_bucket_policy).policy = policy));
  const expected = { dangers: ["not-compared:aws_s3_bucket_policy.demo-example-com"], warnings: [] };
  expect(judge(base, broken)).toMatchObject(expected);
  expect(judge(broken, base)).toMatchObject(expected);
});

test("Keelson's own policies widen nothing as they come and go", () => {
  const elsewhere = side(publicAws, ({ spec }) => (spec.configBase = "s3://shared/demo"));
  const widenings = (before, after) => judge(before, after).dangers.filter((key) => key.startsWith("access"));
  expect([widenings(base, elsewhere), widenings(elsewhere, base)]).toEqual([[], []]);
  const hidden = { ...publicAws, topology: "private" };
  expect(judge(side(hidden), side({ ...hidden, bastion: true })).rights).toEqual([]);
});

describe("on Google Cloud", () => {
  const onGoogle = (edit) => judge(side(gce), edited(side(gce), edit));

  test.each(["allUsers", "allAuthenticatedUsers"])("a binding to %s is public", (member) => {
    for (const type of [
      "google_storage_bucket_iam_member",
      "google_project_iam_member",
      "google_service_account_iam_member",
    ]) {
      expect(onGoogle((resources) => (first(resources[type]).member = member)).dangers).toEqual([
        "access-widened:public",
      ]);
    }
    const { dangers } = onGoogle((resources) =>
      first(resources.google_storage_bucket_iam_binding).members.push(member),
    );
    expect(dangers).toEqual(["access-widened:public"]);
  });

  test("a named reader is a warning, and an owner of the project a danger", () => {
    const reader = (resources) => first(resources.google_storage_bucket_iam_binding).members.push("user:a@example.com");
    expect(onGoogle(reader)).toMatchObject({ dangers: [], warnings: ["access-widened:iam"] });
    const owner = (resources) =>
      (Object.values(resources.google_project_iam_member).find(({ condition }) => !condition).role = "roles/owner");
    expect(onGoogle(owner).dangers).toEqual(["access-widened:iam"]);
  });

  test("public access prevention may not be switched off", () => {
    const inherit = (resources) => (first(resources.google_storage_bucket).public_access_prevention = "inherited");
    expect(onGoogle(inherit).dangers).toEqual(["access-widened:store"]);
  });
});

test("a type that no provider describes is reported when it is added, changed or removed", () => {
  const sized = (size) => edited(base, (resources) => (resources.acme_disk = { main_demo: { size } }));
  for (const [before, after] of [
    [base, sized(1)],
    [sized(1), sized(2)],
    [sized(1), base],
    [null, sized(1)],
    [sized(1), null],
  ]) {
    expect(judge(before, after).said("not-compared:acme_disk")).toContain("acme_disk.main_demo");
  }
  expect(judge(sized(1), sized(1)).findings).toEqual([]);
});
