import { ApiError, type KubernetesClient } from "../kubernetes/client.js";
import type { MachineView } from "./view.js";

const AT_ONCE = { retryForMs: 0, attemptMs: 4000 };

/**
 * Asks each master's own API server, which is ready only while its etcd member is. Masters' addresses are closed to
 * operators, so the call goes through the API's proxy.
 */
export async function probeMasters(
  client: KubernetesClient,
  port: number,
  masters: readonly MachineView[],
): Promise<string[]> {
  const quick = client.withOptions(AT_ONCE);
  async function faultOf({ id, group }: MachineView): Promise<string[]> {
    const path = `/api/v1/namespaces/kube-system/pods/https:kube-apiserver-${id}:${port}/proxy/readyz`;
    try {
      const { status } = await quick.send({ method: "GET", path });
      // This is the answer of a live API server that takes no anonymous calls, or to a caller who may not use the proxy.
      const isAlive = [200, 401, 403].includes(status);
      return isAlive ? [] : [`${id} of ${group} failed the last check with status ${status}`];
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      return [`${id} of ${group} failed the last check: ${error.reason}`];
    }
  }
  return (await Promise.all(masters.map(faultOf))).flat();
}
