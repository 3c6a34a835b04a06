import { describe } from "vitest";
import { parseAllDocuments } from "yaml";
import { compareDiffsWithPlans } from "./plans/compare.js";
import { correctMotoState } from "./plans/moto-state.js";
import { production, productionManifest, startProductionAccount } from "./support/production.js";

const ACCOUNT = "iam.serviceAccountExternalPermissions.0";

/** By a path under the Cluster's spec, or under that of the group before the colon. Undefined removes the field. */
const edits: Record<string, Record<string, unknown>> = {
  "an add-on's setting": { "keelson.customAddons.0.chart.version": "1.5.0" },
  "a service account's policy": {
    [`${ACCOUNT}.aws.inlinePolicy`]: '[{"Effect":"Allow","Action":"sqs:*","Resource":"*"}]',
  },
  "a service account renamed": { [`${ACCOUNT}.name`]: "store", "keelson.customAddons": undefined },
  "another audience": { "serviceAccountIssuerDiscovery.additionalAudiences": ["sts.amazonaws.com"] },
  "another issuer": { "serviceAccountIssuerDiscovery.discoveryStore": "s3://other-discovery/production" },
  "the add-ons back on the masters' role": {
    "iam.useServiceAccountExternalPermissions": false,
    karpenter: undefined,
    "burst:manager": undefined,
  },
  "the termination handler without its queue": { "nodeTerminationHandler.enableSQSTerminationDraining": false },
  "another event for the queue": { "nodeTerminationHandler.enableRebalanceDraining": true },
  "a group handed to Karpenter": { "spot:manager": "Karpenter" },
  "a larger warm pool, and a longer life": { "nodes:warmPool.minSize": 2, "nodes:maxInstanceLifetime": "1000h" },
  "no warm pool and no lifetime": { "nodes:warmPool": undefined, "nodes:maxInstanceLifetime": undefined },
  "other requirements": { "spot:mixedInstancesPolicy.instanceRequirements.cpu.max": "16" },
  "Geneve without encryption": { "networking.cilium.tunnel": "geneve", "networking.cilium.enableEncryption": false },
  "tags on everything": { cloudLabels: { team: "shop" } },
};

describe("keelson diff equals Terraform's plan for the production example", () => {
  compareDiffsWithPlans({
    cluster: production,
    edits,
    manifest(_, edit = {}) {
      const documents = parseAllDocuments(productionManifest());
      for (const [field, value] of Object.entries(edit)) {
        const [path, name = production] = field.split(":").reverse();
        const document = documents.find((each) => each.getIn(["metadata", "name"]) === name);
        const steps = ["spec", ...path.split(".")];
        if (value === undefined) document.deleteIn(steps);
        else document.setIn(steps, value);
      }
      return JSON.stringify(documents.map((document) => document.toJS()));
    },
    startCloud: async () => (await startProductionAccount()).moto,
    correctState: correctMotoState,
  });
});
