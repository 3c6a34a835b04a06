import { describe, expect, test } from "vitest";
import { useMachines } from "./harness/machine.js";
import { master } from "./harness/master.js";

useMachines();

const files = { "run/keelson/api.conf": 'header = "Authorization: Bearer own"\n', "etc/hosts": "" };

test.each([
  ["its value", { status: 200, body: '{"data": {"settings": "abc"}}' }, { status: 0, stdout: "abc\n" }],
  ["nothing, if the key is missing", { status: 200, body: "{}" }, { status: 0, stdout: "" }],
  ["nothing, if the object is missing", { status: 404, body: "{}" }, { status: 0, stdout: "" }],
  ["a failure, if it is forbidden", { status: 403, body: "{}" }, { status: 1, stdout: "" }],
  ["a failure, if the server is starting", { status: 503 }, { status: 1, stdout: "" }],
  ["a failure, if nothing answers", { status: 0 }, { status: 52, stdout: "" }],
])("reading a ConfigMap gives %s", async (_, reply, expected) => {
  const { run } = await master({
    files,
    serve: ({ url, headers }) =>
      headers.authorization === "Bearer own" && url.pathname === "/api/v1/namespaces/kube-system/configmaps/keelson"
        ? reply
        : { status: 401 },
  });
  expect(await run("read_config_map keelson settings")).toMatchObject(expected);
});

test.each(["10.0.0.1", "10.0.0.2", "10.0.0.3"])("a node lists %s first when only it is ready", async (ready) => {
  const { run, read } = await master({ files, serve: ({ url }) => ({ status: url.hostname === ready ? 200 : 500 }) });

  expect(await run("update_api_hosts")).toMatchObject({ status: 0, stdout: "", stderr: "" });

  const addresses = read("etc/hosts").match(/^\S+(?= api # keelson$)/gm);
  expect([addresses[0], addresses.toSorted()]).toEqual([ready, ["10.0.0.1", "10.0.0.2", "10.0.0.3"]]);
});

test("an answer is remembered until it is old, and a failure never is", async () => {
  const { run } = await master();
  const ask = (answer) => run(`remember it 60 ${answer}; cat $RUN_DIR/it`);

  expect(await ask("false")).toMatchObject({ status: 1 });
  expect(await ask("true")).toMatchObject({ status: 1 });
  expect(await ask("echo first")).toMatchObject({ stdout: "first\n" });
  expect(await ask("echo second")).toMatchObject({ stdout: "first\n" });
  await run("echo $((EPOCHSECONDS - 60)) >$RUN_DIR/it.time");
  expect(await ask("echo third")).toMatchObject({ stdout: "third\n" });
  // The clock has been set back.
  await run("echo $((EPOCHSECONDS + 60)) >$RUN_DIR/it.time");
  expect(await ask("echo fourth")).toMatchObject({ stdout: "fourth\n" });
});

test.each([
  [200, 0],
  [404, 1],
])("labelling a Node that answers %i ends with %i", async (status, expected) => {
  const { run } = await master({
    files: { ...files, "own.json": { group: "a" } },
    serve: () => ({ status, body: "{}" }),
  });
  expect(await run("label_node machine-a own.json")).toMatchObject({ status: expected });
});

test.each([
  ["is not fetched again just after it was", "", 1],
  ["is fetched again if the store did not answer", "store_find*", 2],
])("the deployment %s", async (_, fails, fetches) => {
  const { run, calls } = await master();
  expect(await run(`FAILS='${fails}' learn_deployment; refresh_old_deployment`)).toMatchObject({ status: 0 });
  expect(calls().match(/store_find/g)).toHaveLength(fetches);
});

describe("the join token", () => {
  const STORED = "store/join/d/token.json";
  const SECRET = "/api/v1/namespaces/kube-system/secrets/bootstrap-token-oldold";

  test.each([
    ["stays while the cluster knows it", 3000, 200, 200, [0, "oldold.1"]],
    ["is replaced half an hour before it expires", 1700, 200, 200, [0, "newnew.2"]],
    ["is replaced if a restored cluster does not know it", 3000, 404, 200, [0, "newnew.2"]],
    ["is replaced if it names another CA", 3000, 200, 200, [0, "newnew.2"], "old"],
    ["stays while the API server cannot say", 3000, 503, 200, [1, "oldold.1"]],
    ["waits for the settings that nodes need", 1700, 200, 404, [1, "oldold.1"]],
  ])("%s", async (_, seconds, secret, binding, expected, ca = "authority") => {
    const { run, json } = await master({
      files: {
        ...files,
        "etc/kubernetes/pki/ca.crt": "authority",
        [STORED]: { token: "oldold.1", expires: Math.floor(Date.now() / 1000) + seconds, ca },
      },
      setUp: "KUBECONFIG=admin; kubeadm() { echo newnew.2; }",
      serve: ({ url }) => ({
        status: url.pathname === SECRET ? secret : binding,
        body: JSON.stringify({ data: { kubeconfig: "" } }),
      }),
    });
    const { status } = await run("publish_join_token $RUN_DIR/token.json");
    expect([status, json(STORED).token]).toEqual(expected);
  });
});
