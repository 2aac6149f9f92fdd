import { bubblewrapStartError, type ExecResult } from "@wavework/sdk";
import { existing, statOf } from "../files/real-path.ts";
import type { Sandbox } from "./make-sandbox.ts";
import { type Mount, mountsOf } from "./mounts.ts";
import { launcherFor, placementOptions } from "./placement.ts";
import { type Launch, notStarted, runProcess } from "./run-process.ts";
import type { View } from "./sandbox-view.ts";

const NO_USER_NAMESPACES = ["--unshare-user", "--disable-userns"];

/** The Linux sandbox for a view. `program` is the path of bwrap. */
export function bubblewrap(program: string, view: View): Sandbox {
  const mounts = mountsOf(view);
  const options = [
    ...["--unshare-all", ...(view.network ? ["--share-net"] : []), "--cap-drop", "ALL"],
    ...["--die-with-parent", "--new-session", "--info-fd", "3"],
    ...mounts.flatMap((mount) => optionsFor(mount, view)),
    ...(view.placement ? placementOptions(view.placement) : []),
    ...["--setenv", "TMPDIR", "/tmp", "--chdir", view.root],
  ];

  async function run(launch: Launch, signal?: AbortSignal): Promise<ExecResult> {
    // The loader's variables would act on bubblewrap itself, before there is a sandbox.
    const entries = Object.entries(launch.env);
    const loader = entries.flatMap(([name, value = ""]) => (name.startsWith("LD_") ? ["--setenv", name, value] : []));
    const env = Object.fromEntries(entries.filter(([name]) => !name.startsWith("LD_")));
    const argv = [
      ...launcherFor(program, view.placement),
      ...(await namespaceOptions(program)),
      ...options,
      ...loader,
      "--",
      ...launch.argv,
    ];
    return explainStartError(await runProcess({ ...launch, argv, env, wrapped: true }, signal));
  }

  // A file that is replaced from outside, as editors do, is no longer a mount point in the sandboxes that had it.
  const pinned = mounts.filter(({ nested }) => nested).map(({ path }) => `${statOf(path)?.ino} ${path}`);
  return { pinned: pinned.sort().join("\0"), run };
}

/** A program that bubblewrap could not start is reported as any other that cannot start. */
export function explainStartError(result: ExecResult): ExecResult {
  const error = bubblewrapStartError(result.stderr);
  return error ? notStarted(error.program, error.code, error.cause) : result;
}

function optionsFor({ path, kind, nested }: Mount, { blank, home, privateHome, privateTmp }: View): string[] {
  if (path === "/") return [kind === "writable" ? "--bind" : "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"];
  if (kind === "covered" && privateHome && existing(home)[0] === path) return ["--bind", privateHome, path];
  if (kind === "covered" && privateTmp && path === "/tmp") return ["--bind", privateTmp, path];
  if (kind === "covered") return ["--tmpfs", path];
  if (kind === "writable") return ["--bind", path, path];
  if (kind === "hidden") {
    return statOf(path)?.isDirectory() ? ["--tmpfs", path, "--remount-ro", path] : ["--ro-bind", blank, path];
  }
  const [real = path] = existing(path);
  if (real !== path) return ["--symlink", real, path];
  // A missing toolchain may be skipped. A nested mount may not, since a command could then replace its path.
  return [nested ? "--ro-bind" : "--ro-bind-try", path, path];
}

const trials = new Map<string, Promise<ExecResult>>();

/**
 * The kernel keeps a mount point in place only within its own mount namespace, so a command must not make another.
 * Bubblewrap can forbid that from 0.8 on, unless it is installed setuid.
 */
async function namespaceOptions(program: string): Promise<string[]> {
  if (!trials.has(program)) {
    const argv = [program, ...NO_USER_NAMESPACES, "--ro-bind", "/", "/", "/bin/sh", "-c", ":"];
    trials.set(program, runProcess({ argv, cwd: "/", env: {}, timeoutMs: 10_000 }));
  }
  return (await trials.get(program))?.code === 0 ? NO_USER_NAMESPACES : [];
}
