// Bubblewrap mounts by name. If a running command swapped a folder for a link while another's sandbox was being made,
// the mount would follow the link, and before 0.12 bubblewrap would create files at its end (CVE-2026-87766).
// A command cannot touch its own mount points, so commands run side by side only if they have the same ones.
// Those are inside `sandbox.writable`, and change when a credential file there appears or is replaced.
import type { ExecResult } from "@wavework/sdk";
import type { Sandbox } from "./make-sandbox.ts";
import type { Launch } from "./run-process.ts";

/** The sandboxed commands of every run in this process. */
const running = new Map<Promise<unknown>, Sandbox>();

/** Runs a command once no other could replace a mount point of its sandbox. The sandbox is made afresh after each wait. */
export async function takeTurn(make: () => Sandbox, launch: Launch, signal?: AbortSignal): Promise<ExecResult> {
  const sandbox = make();
  const other = [...running].find(([, { pinned }]) => pinned !== sandbox.pinned);
  if (other) {
    await endOf(other[0], signal);
    return takeTurn(make, launch, signal);
  }
  const command: Promise<ExecResult> = sandbox.run(launch, signal).finally(() => running.delete(command));
  running.set(command, sandbox);
  return command;
}

async function endOf(command: Promise<unknown>, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  const aborted = new Promise((resolve) => signal?.addEventListener("abort", resolve, { once: true }));
  await Promise.race([command.catch(() => {}), aborted]);
  signal?.throwIfAborted();
}
