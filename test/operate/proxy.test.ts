import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { issueAdminCredential } from "../../src/operate/credential.js";
import { readCa } from "../../src/operate/deployment.js";
import { KubernetesClient } from "../../src/operate/kubernetes/client.js";
import { operatorOf } from "../../src/operate/operator.js";
import { proxyFor } from "../../src/operate/proxy.js";
import { compiled } from "../support/clusters.js";
import { keys, useApiServer } from "./status/api-server.js";

const api = useApiServer();

test.each([
  ["api.example.com", "", true],
  ["localhost", "", false],
  ["127.0.0.2", "", false],
  ["[::1]", "", false],
  ["api.example.com", "other.com, EXAMPLE.com", false],
  ["badexample.com", "example.com", true],
  ["example.com", ".example.com", true],
  ["api.example.com", "*.example.com", false],
  ["api.example.com", "example.com:8443", true],
  ["api.example.com", "example.com:443", false],
  ["10.1.2.3", "fd00::/8,10.0.0.0/8", false],
  ["11.1.2.3", "10.0.0.0/8,,", true],
  ["api.example.com", "*", false],
])("%s with NO_PROXY=%s goes through the proxy: %s", (host, excluded, isProxied) => {
  expect(proxyFor(host, 443, { https_proxy: "proxy:3128", NO_PROXY: excluded })?.href).toBe(
    isProxied ? "http://proxy:3128/" : undefined,
  );
});

test("a proxy of another kind is refused, and not quoted", () => {
  expect(() => proxyFor("a.com", 443, { HTTPS_PROXY: "socks5://me:hunter2@proxy" })).toThrow(
    /^(?!.*hunter2).*HTTPS_PROXY/s,
  );
});

/** It never connects to the host that it is asked for. */
async function useProxy(onTunnel) {
  const asked = [];
  const server = createServer().on("connect", ({ url }, socket) => {
    asked.push(url);
    onTestFinished(() => void socket.destroy());
    onTunnel(socket.on("error", () => {}));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  vi.stubEnv("HTTPS_PROXY", `http://127.0.0.1:${server.address().port}`);
  for (const name of ["NO_PROXY", "no_proxy"]) vi.stubEnv(name, undefined);
  return asked;
}

async function apiClient() {
  const ca = await readCa({ url: String, read: async () => JSON.stringify({ format: 1, files: keys }) }, "c", {
    id: "d",
  });
  const route = { server: "https://api.invalid", serverName: "api.internal.demo.example.com", ca: ca.trusted };
  const access = async () => ({ ...route, credential: await issueAdminCredential(ca, "me", 60_000) });
  return new KubernetesClient(route.server, access, { retryForMs: 0 });
}

test("the API is reached through a tunnel, with the client's certificate", async () => {
  const asked = await useProxy((socket) => {
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(connect(new URL(api.url).port, "127.0.0.1").on("error", () => {})).pipe(socket);
  });
  api.answer = () => [200];
  await (await apiClient()).expect({ method: "GET", path: "/readyz" });
  expect([asked, api.calls[0].client.subject.CN]).toEqual([["api.invalid:443"], "me"]);
});

test("a proxy that never answers does not hold a call for ever", async () => {
  await useProxy(() => {});
  const client = (await apiClient()).withOptions({ attemptMs: 50 });
  await expect(client.send({ method: "GET", path: "/" })).rejects.toThrow("timed out");
});

test.each([
  ["aws", {}],
  ["gce", { zones: ["us-central1-a"], project: "demo-project" }],
])("calls to %s go through it", async (_, options) => {
  const asked = await useProxy((socket) => socket.end("HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n"));
  const settings = { AWS_ACCESS_KEY_ID: "id", AWS_SECRET_ACCESS_KEY: "secret", GOOGLE_OAUTH_ACCESS_TOKEN: "token" };
  const endpoints = { AWS_ENDPOINT_URL: "https://cloud.invalid", STORAGE_EMULATOR_HOST: "https://cloud.invalid" };
  for (const [name, value] of Object.entries({ ...settings, ...endpoints })) vi.stubEnv(name, value);
  const read = async () => (await operatorOf(compiled(undefined, options).topology).openStore()).read("key");
  await expect(read()).rejects.toThrow();
  expect(asked[0]).toBe("cloud.invalid:443");
});
