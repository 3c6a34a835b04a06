import { defineConfig } from "vitest/config";
import { indexLines } from "./test/contract/index-lines.js";
import { shellText } from "./test/support/shell-text.js";

// `npm test` leaves these out to stay quick.
/** They run the boot program in Bash, or load Pulumi's and CDKTF's SDKs. */
const PROGRAMS = ["test/{boot,library,targets}/**/*.test.ts"];
/** They load the clouds' SDKs, and call mock servers. */
const OPERATING = ["test/{operate,cli/delete,cli/export}/**/*.test.ts"];

export default defineConfig({
  plugins: [shellText],
  test: {
    testTimeout: 60_000,
    maxWorkers: "100%",
    // Loading the sources afresh for each file would take a third of the time.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/{contract,e2e,package}/**", ...PROGRAMS, ...OPERATING],
        },
      },
      { extends: true, test: { name: "programs", include: PROGRAMS } },
      { extends: true, test: { name: "operating", include: OPERATING } },
      // A project of its own, since its indexes list one more cloud.
      { extends: true, plugins: [indexLines], test: { name: "contract", include: ["test/contract/*.test.ts"] } },
    ],
  },
});
