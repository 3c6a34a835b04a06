import type { Place, Problems } from "../../base/problems.js";
import type { CustomAddonSpec } from "../../manifest/kops/addons.js";
import type { Context } from "../cloud.js";
import { withRegistry } from "../images/references.js";
import type { Addon, Chart, CustomAddon } from "./types.js";

const LONGEST_RELEASE = 53;

type Fields = Readonly<Record<string, unknown>>;

/** What others need goes first, and what could intercept the creation of its own pods goes last. */
const RANKS = new Map<unknown, number>([
  ["Namespace", -2],
  ["CustomResourceDefinition", -1],
  ["APIService", 1],
  ["MutatingWebhookConfiguration", 1],
  ["ValidatingWebhookConfiguration", 1],
]);

/** Only Kubermatic's own names, since alerting rules and the like rightly hold templates of their own. */
const TEMPLATE =
  /\{\{(?:-? *Registry\b|(?:[^{}]*[^\w{}])?\.(?:Cluster|Variables|Credentials|DatacenterName|SeedName|Kubeconfig|MajorMinorVersion|DNSClusterIP|DNSResolverIP|ClusterCIDR)\b)/;

export function resolveCustomAddons(
  { spec, place, problems }: Context,
  builtIn: readonly Addon[],
  registry: string | null,
): CustomAddon[] {
  const taken = new Set<string>(builtIn.map(({ name }) => name));
  return (spec.keelson?.customAddons ?? []).map((written, index) => {
    const { name, ensure, objects = [], chart } = written;
    const at = place.at("keelson", "customAddons", index);
    if (taken.has(name)) {
      problems.error(
        at.at("name"),
        `this cluster already has an add-on named ${name}`,
        "Rename it, or turn the other off.",
      );
    }
    taken.add(name);
    if (!written.objects && !chart) problems.error(at, `the add-on ${name} is empty`, "Give it objects or a chart.");
    if (chart && name.length > LONGEST_RELEASE) {
      const message = `Helm cannot name a release with ${name.length} characters`;
      problems.error(at.at("name"), message, `Use at most ${LONGEST_RELEASE}.`);
    }
    const checked = objects.flatMap((object, position) => checkedObjects(object, at.at("objects", position), problems));
    const rank = ({ kind }: Fields): number => RANKS.get(kind) ?? 0;
    return {
      name,
      applied: ensure ? "always" : "once",
      ...(ensure === undefined && { followsEdits: true }),
      objects: withRegistry(
        checked.sort((a, b) => rank(a) - rank(b)),
        registry,
      ),
      ...(chart && { chart: chartOf(name, chart) }),
    };
  });
}

/** The user names its repository, so `chartMirror` does not apply. */
function chartOf(addon: string, chart: NonNullable<CustomAddonSpec["chart"]>): Chart {
  const { repository, name = addon, version, namespace = "default", values = {} } = chart;
  const source = { repository: repository.replace(/\/+$/, ""), name, version };
  return { ...source, namespace, crdChart: null, values: [values], patches: [] };
}

/** The object, or the items of a list. */
function checkedObjects(object: unknown, place: Place, problems: Problems): Fields[] {
  const fields = fieldsOf(object);
  const { apiVersion, kind, metadata, items, data, stringData } = fields;
  // kubectl takes anything with items for a list, whatever its kind.
  if (Array.isArray(items)) {
    return items.flatMap((item, index) => checkedObjects(item, place.at("items", index), problems));
  }
  const { name } = fieldsOf(metadata);
  const missing = Object.entries({ apiVersion, kind, "metadata.name": name })
    .filter(([, value]) => typeof value !== "string" || value === "")
    .map(([field]) => field);
  if (missing.length > 0) {
    const remedy = "Give every object of an add-on an apiVersion, a kind and a metadata.name, as text.";
    problems.error(place, `this object has no ${missing.join(" or ")}`, remedy);
  } else if (kind === "Secret" && [data, stringData].some((values) => Object.keys(values ?? {}).length > 0)) {
    const remedy = "Create it in the cluster, or have an operator fetch it from a secret store.";
    problems.error(place, `the Secret ${name} has data, which would be written into generated files`, remedy);
  } else if (holdsTemplate(fields)) {
    const remedy =
      "Write the value itself, or a placeholder such as $(keelson:cluster.name). For images, assets.containerRegistry replaces the registry.";
    problems.error(place, `the ${kind} ${name} uses Kubermatic's template variables, which are not filled in`, remedy);
  }
  return [fields];
}

function fieldsOf(value: unknown): Fields {
  return typeof value === "object" ? { ...value } : {};
}

function holdsTemplate(value: unknown): boolean {
  if (typeof value === "string") return TEMPLATE.test(value);
  return typeof value === "object" && value !== null && Object.values(value).some(holdsTemplate);
}
