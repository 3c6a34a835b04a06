import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { useMachines } from "./harness/machine.js";
import { SLOTS, waits } from "./harness/master.js";
import { Site } from "./harness/standalone.js";

useMachines();

const NAMES = SLOTS.map(({ name }) => name);
const KEYS = "secrets/d/keys.json";
const now = () => Math.floor(Date.now() / 1000);
const claim = (slot, lock = "work") => `state/d/locks/${lock}/${slot}.json`;
const expiry = (site, key) => JSON.parse(site.text(key)).expires;

/**
 * Runs a command on all three masters. The store answers one request at a time, of the slot that `order` picks. A sleep
 * lasts until no other master has a request.
 */
async function race(site, order, command) {
  const waiting = new Map();
  const running = new Set(NAMES);
  let step = 0;
  const advance = () => {
    if (running.size === 0 || waiting.size < running.size) return;
    const awake = NAMES.filter((slot) => waiting.get(slot)?.isAsleep === false);
    const slots = awake.length > 0 ? awake : [...running];
    const slot = slots[order[step++ % order.length] % slots.length];
    waiting.get(slot).resume();
    waiting.delete(slot);
  };
  site.intercept = (slot, { url }) =>
    new Promise((resolve) => {
      const isAsleep = url.hostname === "sleep";
      waiting.set(slot, { isAsleep, resume: () => resolve(isAsleep ? { status: 204 } : undefined) });
      advance();
    });
  const outcomes = NAMES.map(async (slot) => {
    const setUp = "sleep() { curl --silent http://sleep/; }";
    const outcome = await (await site.master(slot, { files: { own: slot }, setUp })).run(command);
    running.delete(slot);
    advance();
    return outcome;
  });
  return Promise.all(outcomes);
}

const IN_STEP = [0, 1, 2];
const orders = [IN_STEP, ...fc.sample(fc.array(fc.nat(5), { minLength: 20, maxLength: 20 }), { seed: 1, numRuns: 2 })];

describe.each(["openstack", "digitalocean"])("three masters that race on %s", (cloud) => {
  test("all write, if they rely on the store's own condition", async () => {
    const site = new Site(cloud);
    await race(site, IN_STEP, "before_store_put_under_lock state/d/key own absent");
    expect(site.world.objects.get("state/d/key").version).toBe(4);
  });

  test.each(orders.map((order) => [order]))("give the lock to one, in the order %j", async (order) => {
    const outcomes = await race(new Site(cloud), order, "take_lock work 300");
    expect(outcomes.filter(({ status }) => status !== 0)).toMatchObject(Array(2).fill(waits("holds the lock")));
  });

  test("write an absent key once, and all read the winner", async () => {
    const site = new Site(cloud);
    const outcomes = await race(
      site,
      IN_STEP,
      "await it store_put state/d/key own absent; store_get state/d/key it; cat it",
    );
    expect(outcomes.map(({ stdout }) => stdout)).toEqual(Array(3).fill(site.text("state/d/key")));
    expect(site.requests.filter(({ method, url }) => method === "PUT" && url.href.endsWith("/d/key"))).toHaveLength(1);
  });
});

describe("a lock", () => {
  test("keeps others out until it is given up", async () => {
    const site = new Site("digitalocean");
    const [a, b] = [await site.master("a"), await site.master("b")];
    expect(await b.run("take_lock work 300")).toMatchObject({ status: 0 });
    expect(await a.run("release_lock work; take_lock work 300")).toMatchObject(waits("b holds the lock"));
    await b.run("release_lock work");
    expect(await a.run("take_lock work 300")).toMatchObject({ status: 0 });
    expect(await b.run("take_lock work 300")).toMatchObject(waits("a holds the lock"));
  });

  test("lapses, passes to its holder's replacement, and is extended only when half has run out", async () => {
    const site = new Site("digitalocean");
    site.put(claim("b"), { expires: now() - 1 });
    site.put(claim("a"), { expires: now() + 100 });
    const { run } = await site.master("a");
    expect(await run("take_lock work 300")).toMatchObject({ status: 0 });
    site.requests.length = 0;
    await run("take_lock work 300");
    expect(site.requests).toEqual([]);
    await run("take_lock work 1000");
    expect(expiry(site, claim("a"))).toBeGreaterThan(now() + 900);
  });

  test("is not taken from a slot that this master had not heard of", async () => {
    const site = new Site("digitalocean");
    site.put(claim("c"), { expires: now() + 100 });
    const files = { "var/lib/keelson/deployment.json": { id: "d", slots: SLOTS.slice(0, 1) } };
    expect(await (await site.master("a", { files })).run("take_lock work 300")).toMatchObject(
      waits("c holds the lock"),
    );
    expect(expiry(site, claim("a"))).toBe(0);
  });

  test("is not given to a slot that has left the deployment, since nobody would see its claim", async () => {
    const site = new Site("digitalocean");
    site.deploy(SLOTS.slice(0, 1));
    expect(await (await site.master("c")).run("take_lock work 300")).toMatchObject(waits("no slot named c"));
  });

  test.each(["deployment.json", "b.json"])("is not taken while %s cannot be read, and blocks briefly", async (name) => {
    const site = new Site("digitalocean");
    site.intercept = (_, { url }) => (site.text(claim("a")) && url.href.endsWith(name) ? { status: 503 } : undefined);
    expect(await (await site.master("a")).run("take_lock work 1200")).toMatchObject(waits("the store"));
    expect(expiry(site, claim("a"))).toBeLessThanOrEqual(now() + 30);
  });

  test("stays after a write that may yet arrive", async () => {
    const site = new Site("digitalocean");
    site.intercept = (slot, { method, url }) =>
      slot === "a" && method === "PUT" && url.pathname === "/state/d/key" ? { status: 0 } : undefined;
    const put = async (slot) =>
      (await site.master(slot, { files: { own: slot } })).run("store_put state/d/key own absent");
    expect((await put("a")).status).not.toBe(0);
    expect(await put("b")).toMatchObject(waits("a holds the lock"));
  });
});

describe("a new cluster's keys", () => {
  const issue = async (site, slot) => {
    const machine = await site.master(slot);
    return { ...(await machine.run("issue_certificates")), key: machine.read("etc/kubernetes/pki/sa.key") };
  };

  test("are made by the first slot alone, and its replacement takes them like any other", async () => {
    const site = new Site("openstack");
    expect([await issue(site, "b"), site.text(KEYS)]).toMatchObject([waits("a makes the keys"), undefined]);
    const { key } = await issue(site, "a");
    expect(key).toContain("PRIVATE KEY");
    expect([await issue(site, "b"), await issue(site, "a")]).toMatchObject([{ key }, { key }]);
  });

  test("are made by its replacement, if it died while it held the lock", async () => {
    const site = new Site("openstack");
    site.put(claim("a", "write-keys.json"), { expires: now() + 100 });
    expect(await issue(site, "a")).toMatchObject({ status: 0, key: expect.stringContaining("PRIVATE KEY") });
  });

  test("include the one for Secrets, which in a running cluster the first master that needs it makes", async () => {
    const site = new Site("digitalocean");
    const { run, write } = await site.master("b", { files: { own: "key" } });
    const put = "store_put secrets/d/encryption.json own absent";
    write("run/keelson/never-formed", String(now()));
    expect(await run(put)).toMatchObject(waits("a makes the keys"));
    write("run/keelson/never-formed", "0");
    expect([await run(put), site.text("secrets/d/encryption.json")]).toMatchObject([{ status: 0 }, "key"]);
  });
});

test("a second container, whose region may be empty, gets conditional writes and no claims", async () => {
  const site = new Site("openstack");
  const { run } = await site.master("b", { files: { one: "1", two: "2" } });
  const copy = `put() { store_put "$(store_key state index)" "$1" absent; }
    for file in one two; do in_store '{"bucket": "bucket", "prefix": "copy/", "region": ""}' put $file; done`;
  expect(await run(copy)).toMatchObject({ status: 0 });
  expect([...site.world.objects.keys()].slice(1)).toEqual(["copy/state/d/index"]);
  expect(site.text("copy/state/d/index")).toBe("1");
});
