import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect } from "vitest";
import { repository } from "../../support/project.ts";

/** Waits until none of these processes runs. One that has died and awaits its parent counts as gone. */
export async function expectGone(pids) {
  const states = () => spawnSync("ps", ["-o", "stat=", "-p", pids.join(",")], { encoding: "utf8" }).stdout;
  await expect.poll(() => states().replace(/^Z.*/gm, "").trim(), { timeout: 10_000 }).toBe("");
}

/** A server or agent in this folder, as a spec declares it. */
export const program = (file, ...args) => ({
  command: process.execPath,
  args: [join(repository, "test/ecosystem/support", file), ...args],
});
