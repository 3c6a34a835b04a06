import { expect } from "vitest";
import { Rotator } from "../../../src/operate/keys/rotator.js";
import { NEW, Simulation } from "../roll/simulation.js";

const [KEYS, ENCRYPTION, TRUST] = ["secrets/d/keys.json", "secrets/d/encryption.json", "join/d/trust.json"];
const PUBLIC = ["ca.crt", "etcd/ca.crt", "front-proxy-ca.crt", "sa.pub"];
const NODE_TURN_MS = 10_000;

/** A key is a line of text, and its file may hold two. */
const filesOf = (names, label) => Object.fromEntries(names.map((name) => [name, `${name} ${label}\n`]));
const CA_FILES = ["ca", "etcd/ca", "front-proxy-ca"].flatMap((stem) => [`${stem}.crt`, `${stem}.key`]);
const SA_FILES = ["sa.key", "sa.pub"];

/**
 * A cluster whose machines take their keys as the boot program does. At every call of a run, it checks that each machine
 * can still talk to every other, and that each Secret, token and the operator's own certificate is accepted.
 */
export class KeyedCluster extends Simulation {
  objects = new Map([
    [KEYS, JSON.stringify({ format: 1, files: filesOf([...CA_FILES, ...SA_FILES], "first") })],
    [ENCRYPTION, JSON.stringify({ format: 1, keys: [{ name: "first", secret: "s" }] })],
    [TRUST, JSON.stringify({ format: 1, generation: 0, ca: "ca.crt first\n" })],
  ]);
  /** The keys that stored Secrets are under. */
  secrets = new Set(["first"]);
  legacyToken = "sa.pub first\n";
  turns = [];
  #made = 0;

  constructor(shape = {}) {
    super(shape);
    for (const machine of this.machines) Object.assign(machine, { template: 2, version: NEW });
    this.settle();
  }

  stored = (key) => JSON.parse(this.objects.get(key) ?? "null");
  masters = () => this.serving("master");
  nodes = () => this.alive("nodes").filter(({ hasNode }) => hasNode);

  settle() {
    super.settle();
    // The base class settles before this one has a store.
    if (!this.objects) return;
    for (const master of this.alive("master").filter(({ uses }) => !uses)) this.takeKeys(master);
    for (const node of this.nodes().filter(({ isDown }) => !isDown)) {
      if (!node.trusts || (node.wanted > node.generation && node.turnAt + NODE_TURN_MS <= this.time)) this.follow(node);
      // A client rereads its token once a minute.
      if (node.tokenAt + 60_000 <= this.time) node.heldToken = node.token;
    }
    const writing = new Set(this.alive("master").map(({ uses }) => uses.encryption));
    if (writing.size === 1 && this.masters().length === this.alive("master").length && !this.isRewriteStuck)
      this.secrets.clear();
    for (const name of writing) this.secrets.add(name);
  }

  takeKeys(master) {
    const { files, spare = {}, generation = 0 } = this.stored(KEYS);
    const names = this.stored(ENCRYPTION)?.keys.map(({ name }) => name) ?? [""];
    master.uses = { ...files, encryption: names[0] };
    master.accepts = [...PUBLIC.flatMap((name) => [files[name], spare[name] ?? []].flat()), ...names];
    master.keys = { generation, encryption: names[0], isPublished: true };
  }

  /** Any master may sign, so this takes the one that is furthest behind. */
  follow(node) {
    const [signer] = this.masters().sort((a, b) => a.keys.generation - b.keys.generation);
    if (!signer) return;
    const { generation, ca, signer: wanted = ca } = this.stored(TRUST);
    Object.assign(node, { generation, trusts: ca, token: signer.uses["sa.pub"], tokenAt: this.time });
    node.heldToken ??= node.token;
    if (!node.certificate || !wanted.includes(node.certificate)) node.certificate = signer.uses["ca.crt"];
    expect(wanted, "a node would ask for certificates without end").toContain(node.certificate);
  }

  burn() {
    const nodes = this.nodes().filter(({ trusts }) => trusts);
    for (const { accepts, uses } of this.masters()) {
      const shown = [
        ...this.alive("master").flatMap((other) => [...PUBLIC, "encryption"].map((name) => other.uses[name])),
        ...nodes.flatMap(({ certificate, heldToken }) => [certificate, heldToken]),
        ...[...this.secrets, this.legacyToken, this.operator ?? []].flat(),
      ];
      const refused = [
        ...shown.filter((key) => !accepts.includes(key)),
        ...nodes.filter(({ trusts }) => !trusts.includes(uses["ca.crt"])),
      ];
      if (refused.length > 0) expect.fail(`Cut off: ${JSON.stringify(refused)}`);
    }
    super.burn();
  }

  rotate(subject = "all", { until = "distrust", allowOutage = false } = {}) {
    const { call } = this;
    const signInAgain = () => (this.operator = this.stored(KEYS).files["ca.crt"]);
    const write = (key, text) => {
      this.objects.set(key, text);
      // It may be killed between the write and the answer.
      this.burn();
    };
    const env = {
      ...this.environment(),
      deployment: { id: "d" },
      store: { url: String, read: call((key) => this.objects.get(key)), write: call(write) },
      generate: call((_, kinds) => {
        const names = [kinds.includes("ca") ? CA_FILES : [], kinds.includes("service-account-key") ? SA_FILES : []];
        return filesOf(names.flat(), ++this.#made);
      }),
      nodes: call(() =>
        this.nodes().map(({ id, isDown, generation, wanted = 0, isOld }) => ({
          name: id,
          isReady: !isDown,
          generation: isOld ? undefined : generation,
          wanted,
        })),
      ),
      giveTurn: call((name, wanted) => {
        Object.assign(
          this.nodes().find(({ id }) => id === name),
          { wanted, turnAt: this.time },
        );
        this.turns.push(this.nodes().filter((node) => node.wanted > node.generation).length);
      }),
      settle: call((_, { phase, encryptionKey }) => {
        if (phase !== "switch") return [];
        this.legacyToken = this.masters()[0].uses["sa.pub"];
        return encryptionKey && [...this.secrets].join() !== encryptionKey ? ["Secrets are not rewritten"] : [];
      }),
      signInAgain,
    };
    signInAgain();
    const groups = this.groups.filter(({ role }) => role === "master").map(({ name }) => name);
    const roll = { groups, force: false, allowOutage, kubernetesVersion: NEW };
    return new Rotator("c.example.com", env, { subject, until, roll, timeoutMs: 600_000 }).complete();
  }

  get keyring() {
    return this.stored(KEYS);
  }
}
