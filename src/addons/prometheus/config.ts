import type { AddonInput } from "../../model/addons/definition.js";
import { SYSTEM_NAMESPACE } from "../../model/addons/objects.js";
import type { Monitoring } from "./fields.js";
import { clusterJobs, masterJobs } from "./jobs.js";
import { defaultRules } from "./rules.js";
import { readRules, readScrapeJobs } from "./user-files.js";

/** Not plain `prometheus`, which a user's own installation is likely to call its ClusterRole. */
export const SERVER = "keelson-prometheus";
export const SERVER_PORT = 9090;
export const CONFIG_FOLDER = "/etc/prometheus/config";

const DEFAULT_PREFIX = "monitoring.kubermatic.io";
const INTERVAL = "30s";

export type Files = Readonly<Record<string, string>>;

/** The files of the server, and those of the masters' agents if there is anything for them to scrape. */
export function prometheusFiles({ context, cluster, settings, place }: AddonInput<Monitoring>): {
  server: Files;
  agent: Files | null;
} {
  const { annotationPrefix = DEFAULT_PREFIX, defaultScrapeConfigs: hasDefaultJobs = true } = settings;
  const hasBackups = context.spec.keelson?.etcd?.backup?.enabled !== false;
  const [onMasters, onServer] = hasDefaultJobs
    ? [masterJobs(cluster, hasBackups), clusterJobs(annotationPrefix)]
    : [[], []];

  // The schema has reported any fault in these.
  const rules = readRules(settings.rules ?? "");
  const jobs = readScrapeJobs(settings.scrapeConfigs ?? "");
  for (const { job_name } of [...onMasters, ...onServer]) {
    if ("fault" in jobs || !jobs.names.includes(job_name)) continue;
    const at = place.at("scrapeConfigs");
    context.problems.error(
      at,
      `a default job is named ${job_name} too`,
      "Rename yours, or set defaultScrapeConfigs: false.",
    );
  }

  const ruleFiles = {
    ...(settings.defaultRules !== false && { "default-rules.yaml": json(defaultRules(cluster, hasDefaultJobs)) }),
    ...("file" in rules && rules.file !== "" && { "rules.yaml": rules.file }),
  };
  const jobFiles = { ...("file" in jobs && jobs.file !== "" && { "jobs.yaml": jobs.file }) };
  const server = {
    global: { scrape_interval: INTERVAL, evaluation_interval: INTERVAL, external_labels: { cluster: cluster.name } },
    rule_files: Object.keys(ruleFiles),
    scrape_config_files: Object.keys(jobFiles),
    scrape_configs: onServer,
  };
  const host = `${SERVER}.${SYSTEM_NAMESPACE}.svc.${cluster.podNetwork.domain}`;
  const agent = {
    // Prometheus fills this in from its environment.
    global: { scrape_interval: INTERVAL, external_labels: { node: "$NODE_NAME" } },
    scrape_configs: onMasters,
    remote_write: [{ url: `http://${host}:${SERVER_PORT}/api/v1/write` }],
  };
  return {
    server: { "prometheus.yaml": json(server), ...ruleFiles, ...jobFiles },
    agent: hasDefaultJobs ? { "prometheus.yaml": json(agent) } : null,
  };
}

/** JSON is YAML too. */
function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
