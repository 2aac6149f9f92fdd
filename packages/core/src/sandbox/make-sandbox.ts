import type { ExecResult } from "@wavework/sdk";
import type { Env } from "../spec/secrets.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { findProgram } from "./programs.ts";
import { type Launch, notStarted } from "./run-process.ts";
import type { View } from "./sandbox-view.ts";

/** A sandbox that is ready for one command. */
export interface Sandbox {
  /** Identifies its mount points below writable folders. See take-turns.ts. */
  pinned: string;
  /** Never falls back to running the command without the sandbox. */
  run(launch: Launch, signal?: AbortSignal): Promise<ExecResult>;
}

export const isMac = (): boolean => process.platform === "darwin";
export const sandboxProgram = (): string => (isMac() ? "sandbox-exec" : "bwrap");

/** The sandbox in which a command sees only `view`. `env` is the runner's own. */
export function makeSandbox(view: View, env: Env): Sandbox {
  const program = findProgram(sandboxProgram(), env.PATH, view.placement?.workspace);
  if (!program) return { pinned: "", run: async () => notStarted(sandboxProgram(), "ENOENT", "") };
  if (!isMac()) return bubblewrap(program, view);
  return {
    pinned: "",
    run: async (launch, signal) => (await import("./seatbelt.ts")).runInSeatbelt(program, view, env, launch, signal),
  };
}
