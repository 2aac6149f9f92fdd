import { spawn } from "node:child_process";
import { once } from "node:events";
import { now } from "./figures.mjs";
import { cacheHome, cli } from "./project.mjs";

const GNU_TIME = process.platform === "darwin" ? "gtime" : "/usr/bin/time";

/**
 * Runs `node ...args` as a whole process under GNU time, with only PATH of the caller's environment.
 * Returns `{ startedAt, wallMs, cpuMs, rssMb, stdout }`, and throws unless it exits with `exit`.
 */
export async function timeNode(args, { cwd, env, exit = 0, timeoutMs = 180_000 } = {}) {
  const startedAt = now();
  const child = spawn(GNU_TIME, ["-q", "-f", "\\n%U %S %M", process.execPath, ...args], {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd, XDG_CACHE_HOME: cacheHome, ...env },
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const output = Promise.all([child.stdout.toArray(), child.stderr.toArray()]);
  const stop = () => process.kill(-child.pid, "SIGKILL");
  const interrupt = (signal) => {
    stop();
    process.kill(process.pid, signal);
  };
  const timer = setTimeout(stop, timeoutMs);
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  const [code] = await once(child, "close")
    .catch((error) => Promise.reject(new Error(`GNU time (${GNU_TIME}) must be installed: ${error.message}`)))
    .finally(() => {
      clearTimeout(timer);
      process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
    });
  const wallMs = now() - startedAt;

  const [stdout, stderr] = (await output).map((chunks) => Buffer.concat(chunks).toString());
  if (code === null) throw new Error(`no end within ${timeoutMs / 1000} s`);
  if (code !== exit) throw new Error(`exit ${code} from ${args.join(" ")}\n${stderr.slice(-1500)}`);
  const [user, system, rssKb] = stderr.trimEnd().split("\n").at(-1).split(" ").map(Number);
  return { startedAt, wallMs, cpuMs: (user + system) * 1000, rssMb: rssKb / 1024, stdout };
}

/** As `timeNode`, for the built CLI. */
export const timeCli = (args, options) => timeNode([cli, ...args], options);
