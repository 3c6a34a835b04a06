import { ProxyingAgent } from "../../../operate/proxy.js";

/** The AWS SDK has no default timeouts, and would hang behind a firewall that drops packets. */
export const requestHandler = {
  connectionTimeout: 10_000,
  requestTimeout: 30_000,
  throwOnRequestTimeout: true,
  httpsAgent: new ProxyingAgent({ keepAlive: true }),
};
