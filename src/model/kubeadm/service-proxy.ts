import { isRecord } from "../../base/record.js";
import { knownAddons } from "../../manifest/kops/addons.js";
import type { Addons } from "../addons/types.js";
import type { Context } from "../cloud.js";
import type { Infrastructure } from "../topology.js";
import { type Layer, merged, valueAt, writtenAt } from "./settings.js";
import type { Settings } from "./types.js";

const NOTHING_SERVES =
  "kube-proxy is off and nothing replaces it, so no Service will answer, not even the cluster's DNS";
/** Programs that serve Services, as a DaemonSet's names and images would mention them. */
const SERVICE_PROXY = /kube-proxy|kube-router/;

/** Without kube-proxy, something else must turn a Service's address into its pods' addresses. */
export function checkServiceProxy(
  context: Context,
  { podNetwork: { plugin }, api }: Infrastructure,
  { installed, custom }: Addons,
  cluster: Settings,
  layers: readonly Layer[],
): void {
  if (valueAt(cluster, "proxy.disabled") !== true) return;
  const { manifest, problems } = context;
  const { init } = manifest.kubeadm;
  const skipped = init?.value.skipPhases?.indexOf("addon/kube-proxy") ?? -1;
  const place =
    init && skipped >= 0
      ? init.place.at("skipPhases", skipped)
      : (writtenAt(layers, "proxy.disabled") ?? context.place);

  const definition = [...knownAddons.values()].find(
    ({ install, field }) => install.when === "networking" && field?.key === plugin,
  );
  const addon = installed.find(({ name }) => name === definition?.name);
  const replacement = definition?.install.when === "networking" ? definition.install.replacesKubeProxy : undefined;
  const values = merged({}, ...(addon?.chart?.values.filter(isRecord) ?? []));
  const at = ["keelson", "addons", addon?.name ?? "", "values"];

  if (replacement && String(valueAt(values, replacement.switch)) === replacement.on) {
    if (replacement.apiServer.some((path) => valueAt(values, path))) return;
    problems.warn(
      context.place.at(...at, ...replacement.switch.split(".")),
      `without kube-proxy, ${plugin} cannot reach the API through its Service, so it needs the API's own address`,
      `Set ${replacement.apiServer[0]} to ${api.internalName} in these values, and the port beside it to ${api.serverPort}.`,
    );
    return;
  }
  const agents = custom
    .flatMap(({ objects }) => objects)
    .filter((object) => isRecord(object) && object.kind === "DaemonSet");
  if (SERVICE_PROXY.test(JSON.stringify(agents))) return;
  if (agents.length > 0 || (!addon && plugin !== "kubenet")) {
    const message = "kube-proxy is off, so no Service will answer unless something that you install replaces it";
    problems.warn(place, message, "Remove this, or check that your network plug-in is set to replace kube-proxy.");
  } else {
    const other = replacement && `, or set spec.networking.${plugin}.${replacement.field} to true`;
    problems.error(place, NOTHING_SERVES, `Remove this${other ?? ", or run a replacement from customAddons"}.`);
  }
}
