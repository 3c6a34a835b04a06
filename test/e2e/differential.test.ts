// Whatever `validate --strict` accepts, the real programs start with.
// KEELSON_E2E_SEED and KEELSON_E2E_STARTS choose other settings. KEELSON_E2E_REFUSED=1 also tries the refused ones,
// and prints those with which the program starts.
import { describe, test } from "vitest";
import { bypass, compile, FILE_ASSETS, generate, show } from "./differential/generate.js";
import { optionsOf } from "./differential/options.js";
import { areInstalled, prepare, refusalOf } from "./differential/programs.js";
import { openSandbox } from "./differential/sandbox.js";

const SEED = process.env.KEELSON_E2E_SEED || "1";
const STARTS = Number(process.env.KEELSON_E2E_STARTS || 100);

const setting = (path: string, value: unknown) => ({ path: path.split("."), value });

/** A program that is slow to start gets fewer starts, with more settings in each. Controls fail early and late. */
const PROGRAMS = [
  {
    program: "kubelet",
    share: 0.4,
    size: 5,
    controls: [
      [setting("KubeletConfiguration.imageGCLowThresholdPercent", 90), /must be less than imageGCHigh/],
      [setting("KubeletConfiguration.allowedUnsafeSysctls", ["vm.swappiness"]), /not known to be namespaced/],
    ],
  },
  {
    program: "kube-apiserver",
    share: 0.12,
    size: 10,
    controls: [
      [setting("ClusterConfiguration.apiServer.extraArgs.--goaway-chance", "0.5"), /goaway-chance/],
      [setting("ClusterConfiguration.apiServer.extraArgs.--endpoint-reconciler-type", "other"), /Reconciler/],
    ],
  },
  {
    program: "kube-controller-manager",
    share: 0.12,
    size: 8,
    controls: [
      [setting("ClusterConfiguration.controllerManager.extraArgs.--controllers", "other"), /known controllers/],
      [setting("ClusterConfiguration.controllerManager.extraArgs.--node-cidr-mask-size-ipv6", "64"), /single-stack/],
    ],
  },
  {
    program: "kube-scheduler",
    share: 0.14,
    size: 4,
    controls: [
      [setting("ClusterConfiguration.scheduler.extraArgs.--tls-min-version", "1.2"), /unknown tls version/],
      [setting("ClusterConfiguration.scheduler.extraArgs.--leader-elect-retry-period", "9s"), /retryPeriod/],
    ],
  },
  {
    program: "etcd",
    share: 0.22,
    size: 4,
    controls: [
      [setting("ClusterConfiguration.etcd.local.extraArgs.--heartbeat-interval", "500"), /5 times/],
      [setting("ClusterConfiguration.etcd.local.extraArgs.--auto-compaction-retention", "1d"), /CompactionRetention/],
    ],
  },
] as const;

describe.skipIf(!areInstalled)(`generated settings, from seed ${SEED}`, () => {
  test.concurrent.for(PROGRAMS)(
    "$program starts with whatever validate --strict accepts",
    { timeout: Math.max(STARTS, 300) * 6000 },
    async ({ program, share, size, controls }, { expect, onTestFinished }) => {
      const sandbox = await openSandbox();
      onTestFinished(() => sandbox.close());
      for (const { path, content } of FILE_ASSETS) sandbox.write(path, content);
      await prepare(sandbox, program, compile([]).files);

      expect(await refusalOf(sandbox, program, compile([]).files)).toBeNull();
      for (const [control, reason] of controls) {
        expect(await refusalOf(sandbox, program, bypass([], [control]))).toMatch(reason);
        expect.soft(compile([control]).problems, show([control])[0]).not.toEqual([]);
      }

      const options = await optionsOf(program);
      const cases = Array.from({ length: Math.ceil(STARTS * share) }, (_, index) => `${SEED} ${program} ${index}`);
      const [tried, refusals] = [new Set<string>(), new Map()];
      for (const name of cases) {
        const { accepted, refused } = generate(name, options, size);
        const refusal = await refusalOf(sandbox, program, compile(accepted).files);
        expect.soft(refusal, [`Case ${name}`, ...show(accepted), refusal].join("\n")).toBeNull();
        for (const line of show(accepted)) tried.add(line);
        for (const each of refused) refusals.set(show(each.settings).join("\n"), each);
      }
      console.log(`${program}: ${cases.length} starts, ${tried.size} distinct settings, ${refusals.size} refused`);
      expect(tried.size).toBeGreaterThan(cases.length);

      if (!process.env.KEELSON_E2E_REFUSED) return;
      const comparable = [...refusals].filter(
        ([, { accepted, settings }]) =>
          settings.every(({ path }) => path[0].endsWith("Configuration")) && compile(accepted).files,
      );
      let started = 0;
      for (const [text, { accepted, settings, problems }] of comparable) {
        if ((await refusalOf(sandbox, program, bypass(accepted, settings))) !== null) continue;
        started += 1;
        console.log(`${program} starts with ${text}\n${problems.join("\n")}`);
      }
      console.log(`${program}: started with ${started} of ${comparable.length} refused`);
    },
  );
});
