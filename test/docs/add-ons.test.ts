import { expect, test } from "vitest";
import { portableAddons } from "../../src/addons/index.js";
import { sortedBy } from "../../src/base/order.js";
import { kubernetesReleases, minorOf } from "../../src/catalog/kubernetes.js";
import { helmRelease } from "../../src/catalog/programs.js";
import { clouds } from "../../src/components/clouds.js";
import { knownAddons } from "../../src/manifest/kops/addons.js";
import { type AddonDefinition, defaultVersion } from "../../src/model/addons/definition.js";
import type { Traffic } from "../../src/model/topology.js";

const INTRODUCTION = `# Built-in add-ons

Generated from the add-ons' definitions by \`npx vitest run test/docs -u\`. [The guide](../guides/add-ons.md) explains
how to configure them and when they are applied.

\`spec.keelson.addons.<name>.enabled: false\` turns any of them off. Charts are installed with Helm ${helmRelease.version}.`;

const addons = sortedBy(knownAddons.values(), ({ name }) => name);
const code = (text: string): string => `\`${text}\``;
const row = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;

function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [row(head), `|${"---|".repeat(head.length)}`, ...rows.map(row)].join("\n");
}

function cloudsOf(addon: AddonDefinition): string {
  if (portableAddons.some(({ name }) => name === addon.name)) return "Any";
  const listing = clouds.filter(({ profile }) => profile.addons.some(({ name }) => name === addon.name));
  return listing.map(({ profile }) => profile.title).join(", ");
}

/** Where kOps has no `enabled` field. */
const SWITCHES: Readonly<Record<string, string>> = {
  "aws-iam-authenticator": "authentication.aws",
  "external-dns": "externalDns.provider: external-dns",
};

function installedWhen({ name, install, field }: AddonDefinition): string {
  switch (install.when) {
    case "always":
      return "Always";
    case "needed":
      return install.condition;
    case "networking":
      return `With ${code(`spec.networking.${field?.key}`)}`;
    case "requested": {
      const switches = [install.switch ?? SWITCHES[name] ?? [], `keelson.addons.${name}.enabled`].flat();
      return `With ${switches.map((path) => code(`spec.${path}`)).join(" or ")}, or when a Platform lists it`;
    }
  }
}

function portText({ protocol, ports }: Traffic): string {
  return [protocol.toUpperCase(), ...(ports ? [[...new Set(ports)].join("-")] : [])].join(" ");
}

function section(addon: AddonDefinition): string {
  const { name, description, install, field, chart, permissions } = addon;
  const facts = {
    Installed: installedWhen(addon),
    From: chart
      ? `The chart ${code(chart.name)} of ${code(chart.repository)}, in ${code(chart.namespace)}`
      : "Kubernetes objects",
    Field: field && code(`${field.parent}.${field.key}`),
    "Ports between instances, by default":
      install.when === "networking" &&
      (install.routing({}) === "overlay" ? install.ports({}).map(portText).join(", ") : "All but etcd's"),
    "Cloud permissions": permissions ? "Yes" : "None",
  };
  const lines = Object.entries(facts).flatMap(([label, fact]) => (fact ? `- **${label}:** ${fact}` : []));
  return [`## ${name}`, description, [`- **Cloud:** ${cloudsOf(addon)}`, ...lines].join("\n")].join("\n\n");
}

function releases(): string {
  const versions = kubernetesReleases.toReversed();
  const rows = addons.map(({ name, releases }) => [
    `[${name}](#${name})`,
    ...versions.map((version) => defaultVersion(releases, version)),
    `[${new URL(releases.source).pathname.slice(1)}](${releases.source})`,
  ]);
  return [
    "## Releases",
    "The default for each Kubernetes minor. It is the chart's version, or the image's where there is no chart.",
    table(["Add-on", ...versions.map((version) => `1.${minorOf(version)}`), "Source"], rows),
  ].join("\n\n");
}

test("docs/reference/add-ons.md is current", async () => {
  const page = `${[INTRODUCTION, releases(), ...addons.map(section)].join("\n\n")}\n`;
  await expect(page).toMatchFileSnapshot("../../docs/reference/add-ons.md");
});
