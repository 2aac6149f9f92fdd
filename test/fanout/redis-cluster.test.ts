import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { findProgram } from "../support/programs.ts";
import { batchProject, FANOUT, freePort, startRedis, until } from "./support.ts";

/** A cluster of one node, which serves every slot if it is `formed`. */
async function startCluster({ formed }) {
  const redis = await startRedis("--cluster-enabled", "yes", "--cluster-port", await freePort());
  const ask = (...args) => execFileSync("redis-cli", ["-p", String(redis.port), ...args], { encoding: "utf8" });
  if (formed) {
    ask("cluster", "addslotsrange", "0", "16383");
    await until(() => ask("cluster", "info").includes("cluster_state:ok"));
  }
  return redis;
}

describe.skipIf(!findProgram("redis-server") || !findProgram("redis-cli"))("a Redis Cluster", () => {
  test.each([
    ["that is formed", { formed: true }, ""],
    ["that serves no slot yet", { formed: false }, ""],
    ["named with a database", { formed: false }, "/2"],
  ])("%s is refused by fanout and worker, with nothing stored", async (_, state, database) => {
    const redis = await startCluster(state);
    const batch = batchProject();
    for (const command of [FANOUT, "worker"]) {
      const { code, stderr } = await batch.run(`${command} --queue ${redis.url}${database}`);
      expect(stderr).toContain(`Redis at ${redis.url}${database} is a Redis Cluster`);
      expect(stderr).toContain("not in cluster mode");
      expect(stderr).not.toContain("Waiting for rows");
      expect(code).toBe(2);
    }
    expect(existsSync(batch.path(".wavework/batches"))).toBe(false);
    expect(redis.history()).toBe("");
  });
});
