import ipaddr from "ipaddr.js";
import * as z from "zod";
import { parseDuration, parseQuantity } from "../base/go-values.js";
import type { Diagnostic } from "./issues.js";
import { inLowerCase } from "./spelling.js";

/** A string with a custom check. Its issues carry `params.remedy`. */
export function validated(check: (value: string) => Diagnostic | undefined): z.ZodString {
  return z.string().superRefine((value, context) => {
    const diagnostic = check(value);
    if (diagnostic) context.addIssue({ code: "custom", message: diagnostic[0], params: { remedy: diagnostic[1] } });
  });
}

export function matching(pattern: RegExp, what: string, remedy: string): z.ZodString {
  return validated((value) => (pattern.test(value) ? undefined : [`${JSON.stringify(value)} is not ${what}`, remedy]));
}

const dnsLabel = "[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?";

export const dnsName = matching(
  new RegExp(`^(?=.{1,253}$)${dnsLabel}(\\.${dnsLabel})*$`),
  "a DNS name",
  "Use lower-case letters, digits and hyphens, with dots between labels of at most 63 characters.",
);

export const namespaceName = matching(
  new RegExp(`^${dnsLabel}$`),
  "a namespace's name",
  "Use at most 63 lower-case letters, digits and hyphens.",
);

/** A DNS name in any letter case. A cluster's name is a plain `dnsName`, since it also names files and resources. */
export const hostName = inLowerCase(dnsName);

/** The name of a subnet, group or etcd member. It becomes part of cloud names, addresses and store keys. */
export const memberName = matching(
  /^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/,
  "a usable name",
  "Use at most 63 letters, digits, dots, hyphens and underscores, starting and ending with a letter or digit.",
);

export function checkRange(value: string, family: "ipv4" | "either"): Diagnostic | undefined {
  const [address = "", bits] = value.split("/");
  const isV4 = ipaddr.IPv4.isValidFourPartDecimal(address);
  if (!isV4 && ipaddr.IPv6.isValid(address) && family === "ipv4") {
    return [`${value} is an IPv6 range, and IPv6 networks are not supported`, "Use an IPv4 range."];
  }
  if (bits === undefined && (isV4 || ipaddr.IPv6.isValid(address))) {
    return [`${value} is an address, not a range`, `For that one address, write ${value}/${isV4 ? 32 : 128}.`];
  }
  const parser = isV4 ? ipaddr.IPv4 : ipaddr.IPv6;
  if (!parser.isValidCIDR(value) || /\/0\d|%/.test(value)) {
    return [`${JSON.stringify(value)} is not an address range`, "Write it like 10.0.0.0/16."];
  }
  const network = parser.networkAddressFromCIDR(value);
  if (network.toString() === parser.parse(address).toString()) return undefined;
  return [`${value} does not start at the beginning of its range`, `Write ${network}/${bits}, or a longer prefix.`];
}

export const ipv4Range = validated((value) => checkRange(value, "ipv4"));

export const ipv4Address = validated((value) =>
  ipaddr.IPv4.isValidFourPartDecimal(value)
    ? undefined
    : [`${JSON.stringify(value)} is not an IPv4 address`, "Write it like 10.0.0.5."],
);

export const port = z.int().min(1).max(65535);
export const labels = z.record(z.string(), z.string());

export const quantity = validated((value) =>
  (parseQuantity(value) ?? -1) >= 0
    ? undefined
    : [`${JSON.stringify(value)} is not a quantity`, "Write it like 25m for processors, or 64Mi for memory."],
);

/** A Kubernetes quantity of bytes, above zero. */
export const size = validated((value) => {
  const bytes = parseQuantity(value);
  if (bytes === undefined) return [`${JSON.stringify(value)} is not a quantity`, "Write it like 20Gi, 512Mi or 50G."];
  return bytes > 0 ? undefined : [`${value} is not above zero`, "Give a size such as 20Gi."];
});

/** A Go duration no shorter than the duration `least`. */
export function durationOfAtLeast(least: string): z.ZodString {
  return validated((value) => {
    const seconds = parseDuration(value);
    if (seconds === undefined) return [`${JSON.stringify(value)} is not a duration`, "Write it like 90s, 5m or 1h30m."];
    return seconds >= (parseDuration(least) ?? 0) ? undefined : [`${value} is too short`, `Give at least ${least}.`];
  });
}
