import type { IPod, IResourceRequirements } from "kubernetes-models/v1";
import { parseQuantity } from "../../base/go-values.js";
import type { Place } from "../../base/problems.js";
import type { Context } from "../cloud.js";
import { SERVERS } from "./layers.js";
import type { Settings } from "./types.js";

const KUBEADM_CPU_REQUESTS = { apiServer: "250m", controllerManager: "200m", scheduler: "100m" };
const ETCD_REQUESTS = { cpu: "100m", memory: "100Mi" };

export interface Request {
  readonly quantity: string;
  /** Undefined for kubeadm's own. */
  readonly place?: Place;
  /** A container that has only a limit requests that much. */
  readonly isLimit?: boolean;
}

/** What each of a master's static pods requests. */
export function staticPodRequests({ spec, place }: Context, resource: "cpu" | "memory"): Request[] {
  const ofServers = SERVERS.flatMap(({ field, section }): Request[] => {
    const [request, limit] = [spec[field]?.[`${resource}Request`], spec[field]?.[`${resource}Limit`]];
    if (request) return [{ quantity: request, place: place.at(field, `${resource}Request`) }];
    if (resource === "cpu") return [{ quantity: KUBEADM_CPU_REQUESTS[section] }];
    return limit ? [{ quantity: limit, place: place.at(field, `${resource}Limit`), isLimit: true }] : [];
  });
  const ofEtcd = spec.etcdClusters.flatMap((cluster, index): Request[] => {
    const quantity = cluster[`${resource}Request`];
    if (quantity) return [{ quantity, place: place.at("etcdClusters", index, `${resource}Request`) }];
    return cluster.name === "main" ? [{ quantity: ETCD_REQUESTS[resource] }] : [];
  });
  return [...ofEtcd, ...ofServers];
}

/** Rounded, so that `1100m` and `1.1` are equal. */
function thousandthsOf(quantity: string): number {
  return Math.round(1000 * (parseQuantity(quantity) ?? 0));
}

/** kubeadm has no setting for a server's requests and limits, so they are patches to its pods. */
export function resourcePatches({ spec, place, problems }: Context): Record<string, Settings> {
  const patches = SERVERS.flatMap(({ field, section, pod }) => {
    const { cpuRequest, cpuLimit, memoryRequest, memoryLimit } = spec[field] ?? {};
    for (const [resource, request, limit] of [
      ["cpu", cpuRequest ?? KUBEADM_CPU_REQUESTS[section], cpuLimit],
      ["memory", memoryRequest, memoryLimit],
    ]) {
      if (!request || !limit || thousandthsOf(request) <= thousandthsOf(limit)) continue;
      const remedy = `Raise it, or set a lower ${resource}Request.`;
      problems.error(place.at(field, `${resource}Limit`), `${limit} is less than the request, ${request}`, remedy);
    }
    const resources: IResourceRequirements = {};
    if (cpuRequest || memoryRequest) resources.requests = amounts(cpuRequest, memoryRequest);
    if (cpuLimit || memoryLimit) resources.limits = amounts(cpuLimit, memoryLimit);
    const patch: Partial<IPod> = { spec: { containers: [{ name: pod, resources }] } };
    return Object.keys(resources).length > 0 ? [[pod, patch] as const] : [];
  });
  return Object.fromEntries(patches);
}

function amounts(cpu: string | undefined, memory: string | undefined): Record<string, string> {
  return { ...(cpu && { cpu }), ...(memory && { memory }) };
}
