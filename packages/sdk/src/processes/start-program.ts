import { bubblewrapStartError } from "./bubblewrap-error.ts";
import { allowedEnvironment } from "./environment.ts";
import { endGroup, HAS_GROUPS } from "./process-group.ts";
import { startWatchdog } from "./watchdog.ts";

export interface ProgramOptions {
  cwd: string;
  /** Added to a short allow-list of the environment, which holds no keys. */
  env?: Record<string, string>;
  /** The environment that the allow-list is taken from. Default: this process's. */
  inherit?: Record<string, string | undefined>;
}

export interface RunningProgram {
  /** Ends when the program does. */
  stdout: AsyncIterable<Uint8Array>;
  /** Writes to its standard input. */
  write(data: string | Uint8Array): void;
  /** Ends the program and all its children. Returns how it ended, with the end of its standard error. */
  stop(): Promise<string>;
}

/** How long a program has to exit by itself once its input has ended. */
const EXIT_WAIT_MS = 100;
const GRACE_MS = 1000;
const STDERR_CHARS = 2000;

/** Starts a long-lived program to talk to, such as a server or an agent. It runs outside the sandbox. */
export async function startProgram(command: string, args: string[], options: ProgramOptions): Promise<RunningProgram> {
  const { spawn } = await import("node:child_process");
  const watchdog = await startWatchdog();
  const env = { ...allowedEnvironment(options.inherit ?? process.env, { trusted: true }), ...options.env };
  let child: import("node:child_process").ChildProcessWithoutNullStreams;
  try {
    child = spawn(command, args, { cwd: options.cwd, env, detached: HAS_GROUPS });
  } catch (error) {
    watchdog.close();
    throw error;
  }
  const group = child.pid;
  if (group) watchdog.add(group);
  const end = async (graceMs: number) => group && endGroup(group, { graceMs });

  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    stderr = (stderr + text).slice(-STDERR_CHARS);
  });
  child.stdin.on("error", () => {});
  const timers: NodeJS.Timeout[] = [];
  const later = (ms: number, act: () => void) => timers.push(setTimeout(act, ms).unref());
  let childrenEnded: Promise<unknown> | undefined;
  child.on("exit", () => {
    childrenEnded ??= end(0);
    // A child that left the group could hold the pipes open for ever.
    later(GRACE_MS, () => [child.stdout, child.stderr].map((stream) => stream.destroy()));
  });
  const ended = new Promise<string>((resolve) => {
    child.on("error", (error: NodeJS.ErrnoException) =>
      resolve(error.code === "ENOENT" ? `the command ${command} was not found` : error.message),
    );
    child.on("close", (code, killer) => {
      const how = killer ? `it was ended by ${killer}` : `it exited with code ${code}`;
      // In a checkout, it is started through bubblewrap.
      const error = bubblewrapStartError(stderr);
      if (error?.code === "ENOENT") resolve(`the command ${error.program} was not found`);
      else resolve(stderr.trim() ? `${how}: ${stderr.trim()}` : how);
    });
  }).finally(async () => {
    timers.forEach(clearTimeout);
    await childrenEnded;
    if (group) watchdog.delete(group);
    watchdog.close();
  });

  return {
    stdout: child.stdout,
    write: (data) => void child.stdin.write(data),
    stop() {
      if (child.exitCode === null && child.signalCode === null) {
        child.stdin.end();
        later(EXIT_WAIT_MS, () => {
          childrenEnded ??= end(GRACE_MS);
        });
      }
      return ended;
    },
  };
}
