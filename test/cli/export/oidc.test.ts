import { existsSync, readFileSync } from "node:fs";
import { beforeEach, expect, it, vi } from "vitest";
import { parse, stringify } from "yaml";
import { createProgram } from "../../../src/cli/program.js";
import "../../../src/cli/operate/kubeconfig.js";
import "../../../src/components/self-managed/operate/login.js";
import "../../../src/components/aws/operate/store.js";
import { draft } from "../../support/clusters.js";
import { put, useWorkspace } from "../create/harness.js";
import { authority, useCloud } from "./cloud.js";

const NAME = "demo.example.com";
const PUBLISHED = "/state/demo/state/d1/authority.json";
const [files, { "ca.crt": caBundle }] = await Promise.all([authority(), authority()]);
const kubeAPIServer = { oidcIssuerURL: "https://id.example.com", oidcClientID: "a: b", oidcUsernameClaim: "email" };
const sslCertificate = "arn:aws:acm:eu-west-1:111122223333:certificate/abc";
const endsTls = { api: { loadBalancer: { type: "Public", sslCertificate } } };

useWorkspace();
const cloud = useCloud();

function deploy(settings = {}, apiEndpoint = `https://api.${NAME}:6443`) {
  const { all, spec } = draft();
  Object.assign(spec, { configBase: "s3://state/demo", kubeAPIServer }, settings);
  put("stacks/demo.yaml", all.map((document) => stringify(document)).join("---\n"));
  cloud.objects.set("/state/demo/config/nodes/deployment.json", JSON.stringify({ format: 1, id: "d1", apiEndpoint }));
  cloud.objects.set("/state/demo/secrets/d1/keys.json", JSON.stringify({ format: 1, files }));
  cloud.objects.set(PUBLISHED, JSON.stringify({ format: 1, ca: files["ca.crt"] }));
}
beforeEach(() => deploy());

async function run(...words) {
  const quiet = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write").mockReturnValue(true));
  try {
    await createProgram().parseAsync(["export", "kubeconfig", NAME, ...words], { from: "user" });
  } finally {
    for (const spy of quiet) spy.mockRestore();
  }
  const { clusters, users, contexts } = parse(readFileSync(".kube/config", "utf8"));
  return { cluster: clusters[0].cluster, users, context: contexts[0].context };
}

it("writes a login with PKCE for someone who may not read the keys", async () => {
  deploy({ keelson: { oidc: { caBundle } } });
  cloud.objects.set("/state/demo/secrets/d1/keys.json", [403, "AccessDenied"]);
  const { cluster, users, context } = await run("--oidc");
  expect(cluster).toEqual({ server: `https://api.${NAME}:6443`, "certificate-authority-data": btoa(files["ca.crt"]) });
  expect(context).toEqual({ cluster: NAME, user: `${NAME}-oidc` });
  expect(users.map(({ user }) => Object.keys(user))).toEqual([["exec"]]);
  expect(users[0].user.exec.args).toEqual([
    "get-token",
    "--oidc-issuer-url=https://id.example.com",
    "--oidc-client-id=a: b",
    "--oidc-pkce-method=S256",
    "--oidc-extra-scope=email",
    `--certificate-authority-data=${btoa(caBundle)}`,
  ]);
});

it("uses the load balancer's certificate, and asks no cloud", async () => {
  deploy(endsTls, `https://api.${NAME}:8443`);
  expect((await run()).cluster).toHaveProperty("certificate-authority-data");
  cloud.calls.length = 0;
  expect((await run("--oidc")).cluster).toEqual({ server: `https://api.${NAME}` });
  expect(cloud.calls).toEqual([]);
  expect(await run()).toMatchObject({
    cluster: { server: `https://api.${NAME}:8443`, "certificate-authority-data": btoa(files["ca.crt"]) },
    context: { user: `${NAME}-admin` },
  });
});

it("expects the cluster's own certificate through a tunnel", async () => {
  deploy(endsTls);
  expect((await run("--oidc", "--server=https://localhost:8443")).cluster).toEqual({
    server: "https://localhost:8443",
    "tls-server-name": `api.internal.${NAME}`,
    "certificate-authority-data": btoa(files["ca.crt"]),
  });
});

it.each([
  ["name no OIDC issuer", () => deploy({ kubeAPIServer: {} })],
  ["no master has published", () => cloud.objects.delete(PUBLISHED)],
  ["not a certificate", () => cloud.objects.set(PUBLISHED, '{"format": 1, "ca": "x"}')],
])("writes nothing and says: %s", async (message, prepare) => {
  prepare();
  await expect(run("--oidc")).rejects.toThrow(message);
  expect(existsSync(".kube/config")).toBe(false);
});

it("signs in with the platform's issuer, unless the cluster has its own", async () => {
  const oidc = { issuerUrl: "https://fleet.example.com", clientId: "fleet" };
  const spec = { featureGates: { OpenIDAuthPlugin: true }, oidc };
  put("stacks/platform.yaml", stringify({ apiVersion: "keelson/v1", kind: "Platform", spec }));
  const args = async () => (await run("--oidc", "stacks/demo.yaml")).users[0].user.exec.args;
  expect(await args()).toContain("--oidc-issuer-url=https://id.example.com");
  deploy({ kubeAPIServer: {} });
  expect(await args()).toContain("--oidc-issuer-url=https://fleet.example.com");
});

it("writes a login through IAM, which needs the authenticator but not the keys", async () => {
  await expect(run("--iam")).rejects.toThrow("does not accept its cloud's identities");
  deploy({ authentication: { aws: { clusterID: "shop" } } });
  cloud.objects.set("/state/demo/secrets/d1/keys.json", [403, "AccessDenied"]);

  const { cluster, users } = await run("--iam");

  expect(cluster["certificate-authority-data"]).toBe(btoa(files["ca.crt"]));
  expect(users.map(({ user: { exec } }) => [exec.command, ...exec.args].join(" "))).toEqual([
    "aws --region eu-west-1 eks get-token --cluster-name shop --output json",
  ]);
});
