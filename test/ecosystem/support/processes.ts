import { spawnSync } from "node:child_process";
import { expect } from "vitest";

/** Waits until none of these processes runs. One that has died and awaits its parent counts as gone. */
export async function expectGone(pids) {
  const states = () => spawnSync("ps", ["-o", "stat=", "-p", pids.join(",")], { encoding: "utf8" }).stdout;
  await expect.poll(() => states().replace(/^Z.*/gm, "").trim(), { timeout: 10_000 }).toBe("");
}
