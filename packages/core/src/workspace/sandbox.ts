import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ExecResult } from "@wavework/sdk";
import type { Env } from "../spec/secrets.ts";
import { bubblewrapOptions } from "./bubblewrap.ts";
import { findProgram } from "./programs.ts";
import { type Launch, notStarted, runProcess } from "./run-process.ts";
import type { View } from "./sandbox-view.ts";
import { seatbeltOptions } from "./seatbelt.ts";

const MAC = process.platform === "darwin";
const PROGRAM = MAC ? "sandbox-exec" : "bwrap";
const INSTALL = "install bubblewrap: `sudo apt-get install bubblewrap`, or `sudo dnf install bubblewrap`";
const ALLOW_NAMESPACES =
  "allow user namespaces: on Ubuntu, `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`; " +
  "in a container, start it with the right to create them";

/** Runs a command that sees only `view`. It never runs without the sandbox. `env` is the runner's own. */
export async function runSandboxed(launch: Launch, view: View, env: Env, signal?: AbortSignal): Promise<ExecResult> {
  const program = findProgram(PROGRAM, env.PATH, view.writable[0]);
  if (!program) return notStarted(PROGRAM, "ENOENT", "");
  return (MAC ? inSeatbelt : inBubblewrap)(program, launch, view, signal);
}

async function inBubblewrap(program: string, launch: Launch, view: View, signal?: AbortSignal): Promise<ExecResult> {
  // The loader's variables would act on bubblewrap itself, before there is a sandbox.
  const entries = Object.entries(launch.env);
  const loader = entries.flatMap(([name, value = ""]) => (name.startsWith("LD_") ? ["--setenv", name, value] : []));
  const env = Object.fromEntries(entries.filter(([name]) => !name.startsWith("LD_")));
  const argv = [program, ...bubblewrapOptions(view), ...loader, "--", ...launch.argv];
  const result = await runProcess({ ...launch, argv, env, wrapped: true }, signal);
  const [, name, cause] = /^bwrap: execvp (.*): (.*)\n$/.exec(result.stderr) ?? [];
  return name && cause ? notStarted(name, cause.startsWith("No such") ? "ENOENT" : undefined, cause) : result;
}

async function inSeatbelt(program: string, launch: Launch, view: View, signal?: AbortSignal): Promise<ExecResult> {
  const temp = realpathSync(mkdtempSync(join(tmpdir(), "wavework-sandbox-")));
  try {
    const argv = [program, ...seatbeltOptions(view, temp), "--", ...launch.argv];
    return await runProcess({ ...launch, argv, env: { ...launch.env, TMPDIR: temp } }, signal);
  } finally {
    rmSync(temp, { recursive: true, force: true });
  }
}

/** Finds out whether commands can be sandboxed here, by running one. */
export async function probeSandbox(env: Env): Promise<{ works: true } | { works: false; reason: string; fix: string }> {
  if (!MAC && process.platform !== "linux") {
    return { works: false, reason: `there is no sandbox for ${process.platform}`, fix: "use Linux, WSL 2 or macOS" };
  }
  if (!findProgram(PROGRAM, env.PATH)) {
    const reason = `${MAC ? PROGRAM : "bubblewrap (bwrap)"} is not installed`;
    return { works: false, reason, fix: MAC ? "put /usr/bin on the PATH" : INSTALL };
  }
  const nothing = { shown: [], writable: [], readOnly: [], hidden: [] };
  const view = { root: "/", network: false, blank: "/dev/null", covered: ["/tmp"], ...nothing };
  const launch = { argv: ["/bin/sh", "-c", "echo ok"], cwd: "/", env: {}, timeoutMs: 10_000 };
  const { code, stdout, stderr } = await runSandboxed(launch, view, env);
  if (code === 0 && stdout === "ok\n") return { works: true };
  const reason = `${PROGRAM} cannot start a sandbox: ${stderr.trim().split("\n")[0] || `exit code ${code}`}`;
  return { works: false, reason, fix: MAC ? "run Wavework outside any other sandbox" : ALLOW_NAMESPACES };
}
