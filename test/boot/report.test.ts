import { expect, test } from "vitest";
import { readStoredReport } from "../../src/operate/status/reports.js";
import { useMachines } from "./harness/machine.js";
import { master } from "./harness/master.js";

useMachines();

// etcd leaves out what is false or zero, and a member that has never started has no name.
const ANSWERS = {
  "2379/v3/maintenance/status": { header: { member_id: "7" }, version: "3.5.21", errors: ["etcdserver: no leader"] },
  "2379/v3/cluster/member/list": { members: [{ name: "a" }, { peerURLs: ["https://b:2380"], isLearner: true }] },
};

async function publish(api) {
  let lease: string | undefined;
  const { run, read } = await master({
    files: {
      "admin.conf": `users:\n    client-certificate-data: ${btoa("crt\n")}\n    client-key-data: ${btoa("key\n")}\n`,
    },
    serve: ({ url, method, headers, body }) => {
      const isApply = method === "PATCH" && headers["content-type"] === "application/apply-patch+yaml";
      if (api === "up" && isApply && url.pathname.endsWith("/kube-system/leases/keelson-report-a")) {
        lease = String(body);
        return { status: 200, body };
      }
      const answer = url.pathname === "/readyz" ? api === "up" : ANSWERS[url.port + url.pathname];
      return answer ? { status: 200, body: JSON.stringify(answer) } : { status: 503 };
    },
    setUp: `KUBECONFIG=admin.conf write_api_credentials
      mkdir "$PKI"
      openssl req -x509 -newkey ed25519 -nodes -keyout ca.key -out "$PKI/ca.crt" -subj /CN=ca -days 10 2>/dev/null`,
  });
  expect(await run("publish_report")).toMatchObject({ status: 0, stderr: "" });
  const store = { read: (key) => read(`store/${key}`), url: String };
  return { lease, identity: read("run/keelson/admin.pem"), stored: await readStoredReport(store, { id: "d" }, "a") };
}

test("a master whose API server is down reports its troubles through the store", async () => {
  const { stored } = await publish("down");
  expect(stored).toMatchObject({
    group: "a",
    providerId: "fake://a",
    isApiReady: false,
    certificates: [{ name: "ca.crt" }],
  });
  expect((stored.certificates[0].expires - stored.time) / 86_400).toBeCloseTo(10, 1);
  expect(stored.etcd).toEqual({
    events: null,
    main: {
      ...{ hasQuorum: false, isLearner: false, isLeader: false, version: "3.5.21", errors: ["etcdserver: no leader"] },
      members: [
        { name: "a", isLearner: false },
        { name: "https://b:2380", isLearner: true },
      ],
    },
  });
});

test("otherwise it leaves the store alone", async () => {
  const { lease, identity, stored } = await publish("up");
  expect(identity).toBe("crt\nkey\n");
  expect(stored).toBeUndefined();
  expect(JSON.parse(JSON.parse(lease).metadata.annotations["keelson/report"])).toMatchObject({ isApiReady: true });
});
