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
  /** Ends it and all its children. Says how it ended, with the end of its standard error. */
  stop(): Promise<string>;
}

const INHERITED =
  /^(PATH|HOME|USER|LOGNAME|SHELL|TERM|TZ|LANG|LC_\w+|TMPDIR|XDG_\w+|(HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|APPDATA|LOCALAPPDATA|PATHEXT|SYSTEMROOT|TEMP|USERPROFILE)$/i;
const GRACE_MS = 1000;
const STDERR_CHARS = 2000;

/** Starts a long-lived program to talk to, such as a server or an agent. It runs outside the sandbox. */
export async function startProgram(command: string, args: string[], options: ProgramOptions): Promise<RunningProgram> {
  const { spawn } = await import("node:child_process");
  const inherited = Object.entries(options.inherit ?? process.env).filter(([name]) => INHERITED.test(name));
  const grouped = process.platform !== "win32";
  const child = spawn(command, args, {
    cwd: options.cwd,
    env: { ...Object.fromEntries(inherited), ...options.env },
    detached: grouped,
  });

  function signal(name: NodeJS.Signals) {
    try {
      if (child.pid) process.kill(grouped ? -child.pid : child.pid, name);
    } catch {
      // It has already gone.
    }
  }
  const kill = () => signal("SIGKILL");
  process.on("exit", kill);

  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    stderr = (stderr + text).slice(-STDERR_CHARS);
  });
  child.stdin.on("error", () => {});
  const timers: NodeJS.Timeout[] = [];
  const later = (ms: number, act: () => void) => timers.push(setTimeout(act, ms).unref());
  child.on("exit", () => {
    kill();
    // A child that left the group could hold the pipes open for ever.
    later(GRACE_MS, () => [child.stdout, child.stderr].map((stream) => stream.destroy()));
  });
  const ended = new Promise<string>((resolve) => {
    child.on("error", (error: NodeJS.ErrnoException) =>
      resolve(error.code === "ENOENT" ? `the command ${command} was not found` : error.message),
    );
    child.on("close", (code, killer) => {
      const how = killer ? `it was ended by ${killer}` : `it exited with code ${code}`;
      resolve(stderr.trim() ? `${how}: ${stderr.trim()}` : how);
    });
  }).finally(() => {
    process.off("exit", kill);
    timers.forEach(clearTimeout);
  });

  return {
    stdout: child.stdout,
    write: (data) => void child.stdin.write(data),
    stop() {
      if (child.exitCode === null && child.signalCode === null) {
        child.stdin.end();
        later(GRACE_MS / 10, () => signal("SIGTERM"));
        later(GRACE_MS, kill);
      }
      return ended;
    },
  };
}
