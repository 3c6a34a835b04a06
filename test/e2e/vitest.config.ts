import { defineConfig } from "vitest/config";
import { shellText } from "../support/shell-text.js";

const minutes = 60_000;
const labTests = "test/e2e/boot*.test.ts";

const project = (name: string, test: object) => ({
  plugins: [shellText],
  test: { name, testTimeout: 10 * minutes, hookTimeout: 5 * minutes, ...test },
});

const checks = [
  // Google's provider and the servers' start-up involve waiting, so three files fit on two cores.
  project("engines", { include: ["test/e2e/**/*.test.ts"], exclude: [labTests], maxWorkers: 3 }),
  // A lab needs the processors and the network to itself.
  project("lab", { include: [labTests], maxWorkers: 1, sequence: { groupOrder: 1 } }),
];

// Each is a file in lab/, and runs only with `--mode NAME`.
const onRequest = ["timing", "conformance"];

export default defineConfig(({ mode }) => ({
  test: {
    globalSetup: "test/e2e/support/sealed.ts",
    reporters: "verbose",
    projects: onRequest.includes(mode) ? [project(mode, { include: [`test/e2e/lab/${mode}.ts`] })] : checks,
  },
}));
