import { createHash } from "node:crypto";
import { kubeadmFiles } from "../../../src/boot/bundles.js";
import { type Argument, listOf } from "../../../src/model/kubeadm/settings.js";
import { attempt, draft } from "../../support/clusters.js";
import { document } from "../../support/kubeadm.js";
import { type Option, plain } from "./options.js";
import { AUDIT_POLICY, TOGETHER, WEBHOOK } from "./values.js";

export interface Setting {
  readonly path: readonly string[];
  readonly value: unknown;
}

export const show = (settings: readonly Setting[]) =>
  settings.map(({ path, value }) => `${path.join(".")}: ${JSON.stringify(value)}`);

/** Sound files for the flags that need one. */
export const FILE_ASSETS = Object.entries({
  [AUDIT_POLICY]: { apiVersion: "audit.k8s.io/v1", kind: "Policy", rules: [{ level: "None" }] },
  [WEBHOOK]: {
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name: "hook", cluster: { server: "https://127.0.0.1:1" } }],
    contexts: [{ name: "hook", context: { cluster: "hook" } }],
    "current-context": "hook",
  },
}).map(([path, content], index) => ({ name: `file-${index}`, path, content: JSON.stringify(content) }));

// Only a master that boots has the key for Secrets.
const sound = draft({ kubernetesVersion: "1.34.3", masterSize: "m5.large", unset: ["spec.encryptionConfig"] });
// The sandbox has one etcd, and no credential provider for a cloud's registry.
Object.assign(sound.spec, {
  fileAssets: FILE_ASSETS,
  etcdClusters: listOf(sound.spec.etcdClusters).slice(0, 1),
  iam: { allowContainerRegistry: false },
});

/** The problems that `validate --strict` would report, and the master's files unless one of them is an error. */
export function compile(settings: readonly Setting[]) {
  const documents = structuredClone(sound.all);
  for (const setting of settings) write(documents, setting);
  const { topology, errors, warnings } = attempt(documents);
  const master = topology?.groups.find(({ role }) => role === "master");
  return { problems: [...errors, ...warnings], files: topology && master && kubeadmFiles(topology, master) };
}

/** The same files with settings that Keelson has not seen. Only those of kubeadm's documents can be put in this way. */
export function bypass(accepted: readonly Setting[], settings: readonly Setting[]) {
  return compile(accepted).files?.map((file) => {
    if (!/kubeadm.json|kubeletconfiguration/.test(file.path)) return file;
    const content = JSON.parse(file.content);
    for (const setting of settings) write([content].flat(), setting);
    return { ...file, content: JSON.stringify(content) };
  });
}

function write(documents: object[], { path: [kind = "", ...steps], value }: Setting): void {
  const isOfKind = (each: object) => "kind" in each && each.kind === kind;
  if (!documents.some(isOfKind)) documents.push(document(kind, {}));
  const last = steps.at(-1) ?? "";
  const isFlag = last.startsWith("--");
  let parent = Object(documents.find(isOfKind));
  steps.slice(0, -1).forEach((step, index) => {
    parent[step] ??= isFlag && index === steps.length - 2 ? [] : {};
    parent = parent[step];
  });
  const isOther = ({ name }: Argument) => `--${name}` !== last;
  if (!isFlag) parent[last] = value;
  else parent.splice(0, Infinity, ...parent.filter(isOther), { name: last.slice(2), value });
}

/**
 * Draws settings until `validate --strict` has accepted `size` of them together, since starting a program costs far
 * more than validating. Each refusal is kept with the settings that had been accepted before it.
 */
export function generate(seed: string, options: readonly Option[], size: number) {
  let draws = 0;
  const below = (limit: number) => createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE() % limit;
  const pick = <T>(items: readonly T[]): T => items[below(items.length)] as T;
  const named = (name: string) => options.filter((option) => option.name === plain(name));
  const groups = TOGETHER.map((names) => names.map(named)).filter((group) => group.every((ways) => ways.length > 0));

  let accepted: Setting[] = [];
  const refused: { accepted: Setting[]; settings: Setting[]; problems: string[] }[] = [];
  let last = pick(options);
  const choose = (): Option[] => {
    const way = below(10);
    if (way < 2) return pick(groups).map(pick);
    if (way < 3) return [pick(named("feature-gates"))];
    return [pick(way < 6 ? options.filter(({ name }) => name.startsWith(last.name.slice(0, 5))) : options)];
  };
  while (accepted.length < size) {
    const chosen = choose();
    const settings = chosen.map(({ path, values }) => ({ path, value: pick(values) }));
    const kept = accepted.filter(({ path }) => !settings.some((setting) => setting.path === path));
    const { problems } = compile([...kept, ...settings]);
    if (problems.length === 0) accepted = [...kept, ...settings];
    else refused.push({ accepted: kept, settings, problems });
    last = chosen[0] ?? last;
  }
  return { accepted, refused };
}
