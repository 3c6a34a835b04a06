import { sortedSet } from "../../../../base/order.js";
import {
  type Danger,
  type Effect,
  type Effects,
  effectsOf,
  fields,
  freeForm,
  ROUTINE,
  risks,
  within,
} from "../../../../manifest/effects.js";
import { type ComponentFields, words } from "../../../../manifest/kops/components-fields.js";
import {
  apiServerFields,
  controllerManagerFields,
  kubeletFields,
  leaderElectionFields,
  proxyFields,
  removedFlags,
  schedulerFields,
} from "../../../../manifest/kops/components-flags.js";
import { componentFieldNames } from "../../../../manifest/kubeadm/components.js";
import type { Meaning } from "../../../../model/meanings.js";
import { apiServerMeanings } from "../settings/api-server.js";
import { meaningOf } from "../settings/compare.js";
import { CONTROLLER_MANAGER, SCHEDULER } from "../settings/controllers.js";
import { KUBELET, PROXY } from "../settings/kubelet.js";

// A field that sets one of a program's settings can do what the program's table of meanings says. A field that the
// table lacks declares nothing.

/** It can hold any setting of a program. */
export const ANY_SETTING: Effect = freeForm(
  "data-loss",
  "access-widened",
  "protection-removed",
  "capacity-removed",
  "network-replaced",
  "locked-out",
  "not-judged",
);

/** These are judged together with the files that they name, and with each other. */
const SIGN_IN = freeForm("access-widened", "locked-out", "not-judged");
const NAMED_FILE = freeForm("protection-removed", "access-widened", "locked-out", "data-loss", "not-judged");

function effectOf(name: string, table: readonly Meaning[]): Effect | undefined {
  const risked = meaningOf(name, table)?.risks;
  if (!risked) return undefined;
  const dangers = sortedSet<Danger>(risked.filter(({ severity }) => severity === "danger").map(({ rule }) => rule));
  return (risked.some(({ rule }) => rule === "not-judged") ? freeForm : risks)(...dangers);
}

function byTable(known: ComponentFields, table: readonly Meaning[]): Effects {
  return new Map(
    [...known].flatMap(([field, { target, kind }]) => {
      const name = target.replace(/^--/, "");
      const isOpenEnded = kind === "gates" || field === "runtimeConfig";
      const isFile = /(File|Config|Kubeconfig|Authority)$/.test(field);
      const effect = isOpenEnded ? ANY_SETTING : isFile ? NAMED_FILE : effectOf(name, table);
      return effect ? [[field, { ...effect, setting: name.split(".").at(-1) }]] : [];
    }),
  );
}

function server(known: ComponentFields, removed: ComponentFields, table: readonly Meaning[]): Effects {
  const inert = [...removed.keys(), ...words("cpuRequest cpuLimit memoryRequest memoryLimit")];
  return effectsOf(byTable(known, table), fields(ROUTINE, inert.join(" ")));
}

export function kubeletEffects(): Effects {
  return effectsOf(byTable(kubeletFields, KUBELET), fields(ROUTINE, [...removedFlags.kubelet.keys()].join(" ")));
}

/** Under a Cluster's `spec`. */
export function programEffects(): Effects {
  const controller = (known: ComponentFields, removed: ComponentFields, table: readonly Meaning[]): Effects =>
    effectsOf(server(known, removed, table), within("leaderElection", byTable(leaderElectionFields, table)));
  const kubelet = kubeletEffects();
  return effectsOf(
    within(
      "kubeAPIServer",
      server(apiServerFields, removedFlags.kubeAPIServer, apiServerMeanings("")),
      fields(
        SIGN_IN,
        `anonymousAuth oidcIssuerURL oidcClientID oidcUsernameClaim oidcUsernamePrefix oidcGroupsClaim oidcGroupsPrefix
        oidcRequiredClaim`,
      ),
      fields(ANY_SETTING, "enableAdmissionPlugins appendAdmissionPlugins disableAdmissionPlugins env"),
      fields(risks("access-widened"), "serviceNodePortRange"),
      fields(risks("locked-out"), "memoryLimit additionalServiceAccountIssuers"),
    ),
    within(
      "kubeControllerManager",
      controller(controllerManagerFields, removedFlags.kubeControllerManager, CONTROLLER_MANAGER),
    ),
    within("kubeScheduler", controller(schedulerFields, removedFlags.kubeScheduler, SCHEDULER)),
    within("kubeProxy", byTable(proxyFields, PROXY), fields(ROUTINE, "enabled")),
    within("kubelet", kubelet),
    within("masterKubelet", kubelet),
  );
}

/** The kubelet's or kube-proxy's own document. It passes on fields that Keelson does not know, and so does a mapping in it. */
export function configurationEffects(kind: "KubeletConfiguration" | "KubeProxyConfiguration"): Effects {
  const table = kind === "KubeletConfiguration" ? KUBELET : PROXY;
  const known = componentFieldNames(kind).map(([name, type]): [string, Effect] => {
    const isScalar = !["gates", "mapping"].includes(type) && !/(File|Path)$/.test(name);
    return [name, (isScalar && effectOf(name, table)) || ANY_SETTING];
  });
  return new Map([["", ANY_SETTING], ...known]);
}
