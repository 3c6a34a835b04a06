import { afterAll, beforeAll, beforeEach } from "vitest";
import type { Cloud } from "./cloud.js";
import type { Lab } from "./lab.js";

/** For a suite that is one cluster's life. Each test builds on the one before, so a failure skips the rest. */
export function story<On extends Cloud>(create: () => Promise<Lab<On>>): void {
  let lab: Lab<On> | undefined;
  let isBroken = false;

  beforeAll(async () => {
    lab = await create();
  }, 900_000);

  beforeEach(({ skip, onTestFailed }) => {
    skip(isBroken, "an earlier test left the cluster in an unknown state");
    onTestFailed(async () => {
      isBroken = true;
      console.error(await lab?.report());
    });
  });

  afterAll(() => lab?.stop());
}
