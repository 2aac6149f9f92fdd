import type { Env } from "../spec/secrets.ts";
import { isMac, makeSandbox, sandboxProgram } from "./make-sandbox.ts";
import { findProgram } from "./programs.ts";
import { complaintOf } from "./run-process.ts";
import type { View } from "./sandbox-view.ts";

export type Probe = { works: true } | { works: false; reason: string; fix: string };

const INSTALL = "install bubblewrap: `sudo apt-get install bubblewrap`, or `sudo dnf install bubblewrap`";
const ALLOW_NAMESPACES =
  "allow user namespaces: on Ubuntu, `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`; " +
  "in a container, start it with the right to create them";

const EMPTY_VIEW: View = {
  root: "/",
  home: "/",
  since: 0,
  network: false,
  blank: "/dev/null",
  covered: ["/tmp"],
  shown: [],
  writable: [],
  hidden: [],
};

/**
 * Finds out whether commands can be sandboxed here, by running one. A `thorough` probe also tries what ordinary work
 * needs. That starts Node twice, so it is the default only on a Mac, where each need takes a rule of its own.
 */
export async function probeSandbox(env: Env, { thorough = isMac() } = {}): Promise<Probe> {
  const program = sandboxProgram();
  if (!isMac() && process.platform !== "linux") {
    return { works: false, reason: `there is no sandbox for ${process.platform}`, fix: "use Linux, WSL 2 or macOS" };
  }
  if (!findProgram(program, env.PATH)) {
    if (isMac()) return { works: false, reason: `${program} is not installed`, fix: "put /usr/bin on the PATH" };
    return { works: false, reason: "bubblewrap (bwrap) is not installed", fix: INSTALL };
  }

  const launch = { argv: ["/bin/sh", "-c", "echo ok"], cwd: "/", env: {}, timeoutMs: 10_000 };
  const started = await makeSandbox(EMPTY_VIEW, env).run(launch);
  if (started.code !== 0 || started.stdout !== "ok\n") {
    const reason = `${program} cannot start a sandbox: ${complaintOf(started)}`;
    return { works: false, reason, fix: isMac() ? "run Wavework outside any other sandbox" : ALLOW_NAMESPACES };
  }

  const reason = thorough && (await (await import("./sandbox-trials.ts")).failedTrial(env));
  if (!reason) return { works: true };
  return { works: false, reason, fix: "run Wavework in a Linux container or virtual machine, and report this message" };
}
