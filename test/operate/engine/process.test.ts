import { existsSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { runEngine } from "../../../src/operate/engine/process.js";
import { put, useWorkspace } from "../../cli/create/harness.js";

useWorkspace();

test.skipIf(process.platform === "win32" || process.stdin.isTTY)(
  "a signal reaches the engine behind a shell",
  async () => {
    put("engine.sh", "trap 'echo saved; exit 1' TERM; : > started; while :; do sleep 0.05; done");
    const listening = vi.spyOn(process, "on");
    const exit = runEngine("sh engine.sh; true", [], { shell: true, stdio: ["ignore", "pipe", "ignore"] });
    await vi.waitUntil(() => existsSync("started"), 30_000);
    listening.mock.calls.find(([name]) => name === "SIGTERM")[1]("SIGTERM");
    expect(await exit).toMatchObject({ status: 143, stdout: "saved\n" });
  },
);
