import { expect, test } from "vitest";
import { useMachines } from "./harness/machine.js";
import { master, member, SLOTS } from "./harness/master.js";

useMachines();

const MiB = 2 ** 20;
const now = Math.floor(Date.now() / 1000);
const lease = (age) => ({ spec: { holderIdentity: "me", renewTime: new Date((now - age) * 1000).toISOString() } });

/** Gives what the member is told to do. */
async function round({ size = 200, used = 50, leader = "other", errors, down, roll, rewritten, files, free }) {
  const told = [];
  const { run } = await master({
    files: { "mnt/etcd-main/data/x": "", ...files },
    env: free ? { FREE_BYTES: free } : {},
    setUp: `ETCD_CLUSTERS=main; : >"$API_CREDENTIALS"`,
    serve({ url, body }) {
      const action = url.pathname.split("/").at(-1);
      const status = {
        header: { member_id: "id-a" },
        leader,
        errors,
        dbSize: `${size * MiB}`,
        dbSizeInUse: `${used * MiB}`,
      };
      const answers = { status, list: { members: SLOTS.map(({ name, address }) => member(name, address)) } };
      const answer = { ...answers, "keelson-rolling-update": roll, "keelson-encryption": { data: { rewritten } } };
      if (action === "health") return { status: url.hostname === down ? 503 : 200 };
      if (!(action in answer)) told.push(`${action} ${Object.values(JSON.parse(body))}`.trim());
      else if (!answer[action]) return { status: 404 };
      return { status: 200, body: JSON.stringify(answer[action] ?? {}) };
    },
  });
  // A second round must find nothing to do.
  expect(await run("defragment_when_due; defragment_when_due")).toMatchObject({ status: 0 });
  return told;
}

test.each([
  ["mostly free", {}, ["defragment"]],
  ["the leader", { leader: "id-a" }, ["transfer-leadership id-b", "defragment"]],
  ["full", { used: 170, errors: ["alarm:NOSPACE"] }, ["defragment", "alarm DEACTIVATE,NOSPACE,id-a"]],
  ["small, after Secrets were rewritten", { size: 9, used: 8, rewritten: `${now}` }, ["defragment"]],
  ["mostly free, after a rolling update was killed", { roll: lease(700) }, ["defragment"]],
  ["small", { size: 90, used: 9 }, []],
  ["mostly in use", { used: 110 }, []],
  ["mostly free, while another is down", { down: "10.0.0.3" }, []],
  ["mostly free, during a rolling update", { roll: lease(5) }, []],
  ["mostly free, on a volume without room", { free: "1000" }, []],
  [
    "mostly free, in another's turn",
    { files: { "store/state/d/locks/defragment.json": { holder: "b", expires: now + 900 } } },
    [],
  ],
])("a member that is %s", async (_, state, told) => {
  expect(await round(state)).toEqual(told);
});
