import type { IEnvVar, IVolume, IVolumeMount } from "kubernetes-models/v1";
import type { KubernetesObject } from "./objects.js";

/** How an add-on's pod signs in to its cloud. */
export interface PodCredentials {
  /** Otherwise it uses its machine's, which only a pod on the host's network can get. */
  readonly isOwn: boolean;
  /** What the volumes need. */
  readonly objects: readonly KubernetesObject[];
  readonly env: IEnvVar[];
  readonly volumes: IVolume[];
  readonly volumeMounts: IVolumeMount[];
}

export const MACHINE_CREDENTIALS: PodCredentials = {
  isOwn: false,
  objects: [],
  env: [],
  volumes: [],
  volumeMounts: [],
};
