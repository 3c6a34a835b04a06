import type { Partition } from "./facts.js";

const partition = (name: string, domain: string, principal = domain): Partition => ({
  name,
  domain,
  ec2Principal: `ec2.${principal}`,
});

const PARTITIONS: readonly (readonly [regionPrefix: string, Partition])[] = [
  ["cn-", partition("aws-cn", "amazonaws.com.cn")],
  ["us-gov-", partition("aws-us-gov", "amazonaws.com")],
  ["eusc-", partition("aws-eusc", "amazonaws.eu", "amazonaws.com")],
  ["us-iso-", partition("aws-iso", "c2s.ic.gov")],
  ["us-isob-", partition("aws-iso-b", "sc2s.sgov.gov")],
  ["eu-isoe-", partition("aws-iso-e", "cloud.adc-e.uk", "amazonaws.com")],
  ["us-isof-", partition("aws-iso-f", "csp.hci.ic.gov", "amazonaws.com")],
];

export function partitionOf(region: string): Partition {
  return PARTITIONS.find(([prefix]) => region.startsWith(prefix))?.[1] ?? partition("aws", "amazonaws.com");
}
