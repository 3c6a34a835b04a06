import { closeSync, openSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../support/command.js";
import { scratchFolder } from "../support/workspace.js";
import type { Machine } from "./machine.js";

const size = 2 * 1024 ** 3;

/** A cloud volume: a sparse file, which a machine gets as a loop device. */
export class Disk {
  private file = blankFile();
  private attachment: { readonly device: string; readonly handle: number } | undefined;

  /** Makes it appear on the machine at that path. */
  async attach(machine: Machine, path: string): Promise<void> {
    const device = (await run("losetup", ["--find", "--show", this.file])).trim();
    this.attachment = { device, handle: openSync(device, "r") };
    // The kernel puts this off until the device's last user has gone, so even a killed run leaves none behind.
    await run("losetup", ["--detach", device]);
    const numbers = await run("stat", ["--format", "%t %T", device]);
    const script = 'mkdir -p "$(dirname "$1")"; mknod "$2" b "0x$3" "0x$4"; ln -sf "$2" "$1"';
    await machine.atEveryBoot(script, path, device, ...numbers.trim().split(" "));
  }

  detach(): void {
    if (this.attachment) closeSync(this.attachment.handle);
    this.attachment = undefined;
  }

  /** Swaps its contents for blank ones, and returns a way to bring them back. */
  lose(): () => void {
    if (this.attachment) throw new Error("The disk is in use");
    const lost = this.file;
    this.file = blankFile();
    return () => {
      this.file = lost;
    };
  }
}

function blankFile(): string {
  const file = join(scratchFolder("disk"), "image");
  writeFileSync(file, "");
  truncateSync(file, size);
  return file;
}
