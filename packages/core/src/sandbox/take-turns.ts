// Bubblewrap mounts by name. If a running command swapped a folder for a link while another's sandbox was being made,
// the mount would follow the link, and before 0.12 bubblewrap would create files at its end (CVE-2026-87766).
// A command cannot touch its own mount points, so commands run side by side only if they have the same ones.
import type { Sandbox } from "./make-sandbox.ts";

/** The sandboxed commands of every run in this process. */
const running = new Set<{ root: string; pinned: string }>();
const waiting = new Set<() => void>();

/**
 * Calls `work` with what `prepare` returned, once no command in `root` could replace a mount point of its sandbox.
 * It prepares afresh after each wait, and rejects if `signal` aborts during one.
 */
export async function takeTurn<Prepared extends { sandbox?: Sandbox }, Result>(
  root: string,
  prepare: () => Prepared,
  work: (prepared: Prepared) => Promise<Result>,
  signal: AbortSignal,
): Promise<Result> {
  const prepared = prepare();
  if (!prepared.sandbox) return work(prepared);
  const command = { root, pinned: prepared.sandbox.pinned };
  if ([...running].some((other) => other.root === root && other.pinned !== command.pinned)) {
    await nextEnding(signal);
    return takeTurn(root, prepare, work, signal);
  }
  running.add(command);
  try {
    return await work(prepared);
  } finally {
    running.delete(command);
    for (const wake of waiting) wake();
  }
}

async function nextEnding(signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  await new Promise<void>((resolve) => {
    const wake = () => {
      waiting.delete(wake);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    waiting.add(wake);
    signal.addEventListener("abort", wake);
  });
  signal.throwIfAborted();
}
