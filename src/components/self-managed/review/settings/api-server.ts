// From the help of kube-apiserver 1.34. Where kubeadm passes a flag, its value is the default here.
import { parseQuantity } from "../../../../base/go-values.js";
import { TOKEN_WEBHOOK_FILE } from "../../../../model/kubeadm/credentials.js";
import { OIDC_CA_FILE } from "../../../../model/kubeadm/oidc.js";
import {
  changes,
  type Direction,
  dangerIf,
  failClosed,
  gains,
  harmless,
  isRemoved,
  isReplaced,
  isSet,
  itemsOf,
  loses,
  type Meaning,
  outlasts,
  setting,
  sinksBelow,
  stops,
  turnsOff,
  turnsOn,
  unjudgedIf,
  type Values,
  warningIf,
} from "../../../../model/meanings.js";
import { ADMISSION } from "./admission.js";
import { COMMON, PKI } from "./shared.js";

const UNREACHABLE = "The API server no longer finds what it has stored, so the cluster looks empty.";
const API_OFF = "The objects of an API that is switched off stay in etcd, but nothing can read or delete them.";

const STORAGE: readonly Meaning[] = [
  setting("etcd-prefix", "/registry", dangerIf(changes, "data-loss", UNREACHABLE)),
  setting("etcd-servers etcd-servers-overrides", "", dangerIf(changes, "data-loss", UNREACHABLE)),
  setting("storage-backend", "etcd3", dangerIf(changes, "data-loss", UNREACHABLE)),
  setting(
    "storage-media-type",
    "application/vnd.kubernetes.protobuf",
    dangerIf(changes, "data-loss", "Objects are written in another encoding, and not every object survives each."),
  ),
  setting(
    "etcd-compaction-interval",
    "5m",
    dangerIf(stops, "protection-removed", "Old revisions are kept until etcd is full and refuses writes."),
  ),
  setting(
    "runtime-config.api/all",
    "",
    dangerIf((was, now) => now !== "true" && (was === "true" || now !== ""), "data-loss", API_OFF),
  ),
  setting("runtime-config.*alpha* runtime-config.*beta*", "false", dangerIf(turnsOff, "data-loss", API_OFF)),
  setting("runtime-config.*", "true", dangerIf(turnsOff, "data-loss", API_OFF)),
  harmless(`
    encryption-provider-config encryption-provider-config-automatic-reload etcd-count-metric-poll-period
    etcd-db-metric-poll-interval etcd-healthcheck-timeout etcd-readycheck-timeout storage-initialization-timeout
    watch-cache watch-cache-sizes delete-collection-workers lease-reuse-duration-seconds
    event-ttl`),
  failClosed(
    `*etcd* storage-* *encrypt* *emulat* min-compatibility-version egress-selector-config-file feature-gates.*KMS*
     feature-gates.*StorageVersion* feature-gates.*CBOR* feature-gates.*Corrupt*`,
    "the API server's storage",
  ),
];

const TOKENS_INVALID = "Every service account token that pods hold stops working.";
const TRUSTED = "Whoever the new setting trusts can sign in as anyone, and those who relied on the old one cannot.";
const trusted = (name: string, unset: string): Meaning =>
  setting(name, unset, dangerIf(changes, "access-widened", TRUSTED));
const hasMode = (value: string, mode: string): boolean => itemsOf(value).includes(mode);
/** With an authorization file the flag is left out, and AlwaysAllow has a finding of its own. */
const inMode =
  (direction: Direction): Direction =>
  (was, now, after) =>
    ![was, now].some((modes) => modes === "" || hasMode(modes, "AlwaysAllow")) && direction(was, now, after);

function access(issuer: string): Meaning[] {
  return [
    setting(
      "authorization-mode",
      "",
      dangerIf(inMode(gains(/ABAC|Webhook/)), "access-widened", "Another authorizer can allow what RBAC does not."),
      dangerIf(inMode(loses(/ABAC|Webhook/)), "locked-out", "Whoever only that authorizer allowed is refused."),
      dangerIf(
        inMode((was, now) => itemsOf(now).indexOf("Webhook") > itemsOf(was).indexOf("Webhook")),
        "access-widened",
        "The webhook is asked later, so it can no longer deny what the others allow.",
      ),
    ),
    setting(
      "token-auth-file",
      "",
      dangerIf(isSet, "access-widened", "The file's tokens never expire, and may belong to any user or group."),
      dangerIf(isRemoved, "locked-out", "Whoever signs in with one of its tokens no longer can."),
    ),
    setting(
      "authentication-token-webhook-config-file",
      "",
      // Whom an add-on's own webhook signs in is judged with the add-on.
      dangerIf(
        (_, now) => now !== "" && now !== TOKEN_WEBHOOK_FILE,
        "access-widened",
        "The server that the file names can sign anyone in as any user or group.",
      ),
      dangerIf(isRemoved, "locked-out", "Whoever signs in through the webhook no longer can."),
    ),
    setting(
      "authorization-webhook-config-file",
      "",
      dangerIf(isSet, "access-widened", "The server that the file names can allow any request."),
    ),
    trusted("client-ca-file", `${PKI}/ca.crt`),
    trusted("requestheader-client-ca-file", `${PKI}/front-proxy-ca.crt`),
    trusted("requestheader-allowed-names", "front-proxy-client"),
    trusted("requestheader-username-headers", "X-Remote-User"),
    trusted("requestheader-group-headers", "X-Remote-Group"),
    trusted("requestheader-extra-headers-prefix", "X-Remote-Extra-"),
    setting("service-account-lookup", "true", dangerIf(turnsOff, "access-widened", "Deleted tokens go on working.")),
    setting("service-account-issuer", issuer, dangerIf(loses(), "locked-out", `${TOKENS_INVALID} List both issuers.`)),
    setting(
      "api-audiences",
      (values) => values.get("service-account-issuer") ?? issuer,
      dangerIf(loses(), "locked-out", `${TOKENS_INVALID} Keep the old audience in the list.`),
      warningIf(gains(), "access-widened", "Tokens that were issued for that audience now work on the API."),
    ),
    setting(
      "service-account-key-file",
      `${PKI}/sa.pub`,
      dangerIf(loses(), "locked-out", TOKENS_INVALID),
      dangerIf(gains(), "access-widened", "Whoever holds the new key can sign in as any service account."),
    ),
    setting(
      "service-account-signing-key-file",
      `${PKI}/sa.key`,
      dangerIf(changes, "locked-out", "New tokens are refused unless service-account-key-file lists the new key."),
    ),
    setting(
      "service-account-max-token-expiration",
      "unlimited",
      warningIf(outlasts("0"), "access-widened", "Service account tokens may be valid for longer."),
    ),
    setting("enable-bootstrap-token-auth", "true", dangerIf(turnsOff, "locked-out", "No node can join.")),
    setting(
      "kubelet-certificate-authority",
      "",
      dangerIf(isRemoved, "protection-removed", "The API server no longer verifies the kubelets that it calls."),
      warningIf(isSet, "locked-out", "Logs and exec fail on each kubelet whose certificate this CA did not sign."),
    ),
    setting(
      "cors-allowed-origins",
      "",
      dangerIf(gains(/^\^?(https?\??:)?(\/\/)?\.[*+]?\$?$/), "access-widened", "Any web page may call the API."),
      warningIf(gains(), "access-widened", "Web pages of that origin may call the API."),
    ),
    setting(
      "oidc-ca-file",
      "",
      // Keelson's own file holds spec.keelson.oidc.caBundle, which is judged with the issuer.
      warningIf((was, now) => !(was + now).endsWith(OIDC_CA_FILE), "access-widened", "Other CAs vouch for the issuer."),
    ),
    // authentication.ts judges these together, since flags and a file can say the same.
    harmless(`
      anonymous-auth authentication-config oidc-issuer-url oidc-client-id oidc-username-* oidc-groups-*
      oidc-required-claim feature-gates.AnonymousAuthConfigurableEndpoints`),
    harmless("service-account-extend-token-expiration service-account-jwks-uri"),
  ];
}

const NO_AUDIT = "Requests to the API are no longer recorded.";
const isLogged = (path = ""): boolean => !["", "/dev/null"].includes(path);

const isRotated = (values: Values): boolean => {
  const path = values.get("audit-log-path");
  return isLogged(path) && path !== "-";
};

/** A limit on the log falls to less than a third, or below `least`. 0 is no limit, and is cut only below `least`. */
function retention(name: string, unset: string, least: number, applies = isRotated): Meaning {
  const isCut: Direction = (was, now, after) => {
    const [from, to] = [Number(was), Number(now)];
    if (was === "" || !(to > 0) || !applies(after)) return false;
    return from === 0 ? to < least : to < Math.max(from / 3, Math.min(from, least));
  };
  return setting(
    name,
    // A log that is only now switched on loses nothing.
    (values) => (isRotated(values) ? unset : ""),
    warningIf(isCut, "protection-removed", "The masters delete audit records much sooner."),
  );
}

const AUDIT: readonly Meaning[] = [
  setting("audit-policy-file", "", dangerIf(isRemoved, "protection-removed", NO_AUDIT)),
  setting(
    "audit-log-path",
    "",
    dangerIf(
      gains(/^\/(mnt\/etcd-|etc\/kubernetes\/(pki|manifests)\/)/),
      "data-loss",
      "The log grows and rotates among etcd's data, the cluster's keys or its static pods.",
    ),
    dangerIf(
      (was, now, after) => isLogged(was) && !isLogged(now) && !after.get("audit-webhook-config-file"),
      "protection-removed",
      NO_AUDIT,
    ),
    warningIf(
      (was, now) => isLogged(was) && !isLogged(now),
      "protection-removed",
      "Only the webhook gets the records.",
    ),
  ),
  setting(
    "audit-webhook-config-file",
    "",
    dangerIf(isRemoved, "protection-removed", "Audit records no longer leave the masters."),
    unjudgedIf(isReplaced),
  ),
  retention("audit-log-maxage", "0", 7),
  retention("audit-log-maxbackup", "0", 3),
  retention(
    "audit-log-maxsize",
    "100",
    10,
    (values) => isRotated(values) && Number(values.get("audit-log-maxbackup")) > 0,
  ),
  harmless("audit-log-* audit-webhook-*"),
];

const SERVING: readonly Meaning[] = [
  ...Object.entries({ "tls-cert-file": "apiserver.crt", "tls-private-key-file": "apiserver.key" }).map(([name, file]) =>
    setting(
      name,
      `${PKI}/${file}`,
      dangerIf(changes, "locked-out", "Kubelets and kubeconfigs accept only a certificate from the cluster's CA."),
    ),
  ),
  setting(
    "memoryLimit",
    "",
    dangerIf(
      sinksBelow(256 * 2 ** 20, (value) => parseQuantity(value) ?? Number.POSITIVE_INFINITY),
      "locked-out",
      "The API server is killed whenever it needs more, and it may need that much to start.",
    ),
  ),
  setting("tls-sni-cert-key", "", unjudgedIf(changes)),
  setting(
    "allow-privileged",
    "true",
    dangerIf(
      turnsOff,
      "capacity-removed",
      "Network and storage plug-ins cannot start pods, so new nodes stay unusable.",
    ),
    dangerIf(turnsOn, "protection-removed", "Pods may be privileged again."),
  ),
  setting(
    "endpoint-reconciler-type",
    "lease",
    warningIf(gains(/none/), "endpoint-changed", "The kubernetes Service no longer follows the masters that are up."),
  ),
  setting(
    "enable-priority-and-fairness",
    "true",
    warningIf(turnsOff, "protection-removed", "One busy client can starve the others."),
  ),
  harmless(`
    max-requests-inflight max-mutating-requests-inflight max-connection-bytes-per-sec min-request-timeout
    request-timeout goaway-chance livez-grace-period shutdown-* strict-transport-security-directives kubelet-timeout
    kubelet-preferred-address-types enable-aggregator-routing default-not-ready-toleration-seconds
    default-unreachable-toleration-seconds coordinated-leadership-* external-hostname`),
  // The model holds these equal to the cluster's own settings.
  harmless("advertise-address bind-address secure-port service-cluster-ip-range service-node-port-range"),
];

const OTHER_ACCESS = failClosed(
  `*auth* *token* *anonymous* *impersonat* *service-account* *oidc* *jwt* *requestheader* *cert* *-ca-file *client-key*
   *insecure* tls-* feature-gates.AllAlpha feature-gates.AllBeta`,
  "the API server's authentication and authorization",
);

export function apiServerMeanings(domain: string): Meaning[] {
  const issuer = `https://kubernetes.default.svc.${domain}`;
  return [...COMMON, ...ADMISSION, ...AUDIT, ...SERVING, ...access(issuer), ...STORAGE, OTHER_ACCESS];
}
