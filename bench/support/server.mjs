import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

/**
 * Calls `use({ env, takeStats })` while the mock model of mock-model.mjs runs in a process of its own. `env` points
 * a client at it, and `takeStats()` reads and resets its counters. `faults` is the share of requests that fail.
 */
export async function withServer(use, { faults = 0 } = {}) {
  const program = fileURLToPath(new URL("mock-model.mjs", import.meta.url));
  const server = spawn(process.execPath, [program, String(faults)], { stdio: ["ignore", "pipe", "inherit"] });
  try {
    const url = String(await once(server.stdout, "data")).trim();
    return await use({
      env: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: "mock" },
      takeStats: async () => (await fetch(`${url}/stats`, { method: "DELETE" })).json(),
    });
  } finally {
    server.kill();
  }
}
