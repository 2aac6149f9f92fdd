import { mkdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { TOOLCHAIN_VARIABLES } from "@wavework/sdk";
import { textAt } from "../files/disk.ts";
import { homeOf, withHome } from "../files/home.ts";
import { list } from "../files/listing.ts";
import { isEnvFile, isGit, isRecords } from "../files/protected-names.ts";
import { ancestorsOf, existing, isWithin, realPath, statOf } from "../files/real-path.ts";
import { findRepository } from "../files/repository.ts";
import type { WorkspaceOptions } from "../files/workspace-options.ts";
import { codeCachesOf } from "../loader/cache-folder.ts";
import type { Env } from "../spec/secrets.ts";
import type { Placement } from "./placement.ts";
import { findBash } from "./shell.ts";

/** What a sandboxed command sees. Everything else is read-only. Each list overrides those above it. */
export interface View {
  /** The workspace. */
  root: string;
  /** The checkout that stands in for the workspace. */
  placement?: Placement;
  /** The user's home folder. */
  home: string;
  /** An empty folder to serve as the home, so that what a command leaves there can be seen afterwards. */
  privateHome?: string;
  /** The same for /tmp. */
  privateTmp?: string;
  /** When the run's commands began, in milliseconds since 1970. What is older in /tmp belongs to someone else. */
  since: number;
  network: boolean;
  /** An empty file, to stand in for each hidden one. */
  blank: string;
  /** Folders that seem empty. */
  covered: string[];
  /** The paths inside those folders that stay visible. */
  shown: string[];
  writable: string[];
  hidden: string[];
}

const words = (text: string) => text.trim().split(/\s+/);

/** Where people keep their own files, and where programs keep their sockets. */
const PRIVATE_FOLDERS = words("/tmp /var/tmp /run /var/run /home /root /Users /mnt/c/Users");

const HOME_TOOLCHAINS = words(`
  .nvm .volta .fnm .nodenv .bun .deno .yarn/berry .asdf .tool-versions .pyenv .rbenv .rvm .gem .cargo
  .rustup go .sdkman .m2/repository .m2/wrapper .nuget/packages .dotnet .ghcup .opam .nix-profile .linuxbrew
  miniconda3 anaconda3 miniforge3 .conda/envs .virtualenvs .local/bin .local/lib .local/pipx .local/share/pnpm
  .local/share/fnm .local/share/mise .local/share/pipx .local/share/uv/python .local/share/uv/tools
  .local/share/virtualenvs .cache/node .cache/ms-playwright .cache/pypoetry/virtualenvs .config/git/ignore`);

/** Hidden even where the home folder is the workspace, or is made writable. */
const HOME_CREDENTIALS = words(`
  .ssh .gnupg .aws .azure .kube .docker .netrc .npmrc .pypirc .pgpass .git-credentials .vault-token .password-store
  .terraform.d .claude .codex .config/gh .config/gcloud .config/git/credentials .local/share/keyrings .mozilla
  .cargo/credentials .cargo/credentials.toml .gem/credentials .m2/settings.xml .gradle/gradle.properties
  .cache/huggingface/token .bash_history .zsh_history Library/Keychains`);

const SYSTEM_CREDENTIALS = words("/etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssh /etc/ssl/private");

const credentialsOf = (env: Env): string[] => HOME_CREDENTIALS.map((path) => join(homeOf(env), path));

/** Later runs execute what is there. A program may give its run another environment than its own. */
const codeCaches = (env: Env): string[] => [env, process.env].flatMap(codeCachesOf);

/** What no command or checkout may have, wherever the workspace is. */
export const privatePathsOf = (env: Env): string[] => [...credentialsOf(env), ...codeCaches(env)];

/** Returns the view for a command in a checkout. `folder` is a private one, for the view's own files. */
export function viewOf(
  options: WorkspaceOptions,
  sandbox: { network: boolean; writable: string[] },
  folder: string,
): (placement?: Placement) => View {
  const { root, env } = options;
  const home = homeOf(env);
  const inHome = (path: string) => join(home, path);
  const folders = [...PRIVATE_FOLDERS, home, tmpdir(), env.TMPDIR, env.XDG_RUNTIME_DIR, env.RUNNER_TEMP];
  const covered = [...new Set(folders.flatMap((path) => (path ? existing(path) : [])))].filter((path) => path !== "/");
  const tooWide = [...covered, inHome(".local"), inHome(".config")];
  const isNarrow = (path: string) => isAbsolute(path) && !tooWide.some((folder) => isWithin(path, folder));

  const repository = findRepository(root);
  const around = repository && repository.top !== root && isNarrow(repository.top) ? [repository.top] : [];
  const shell = findBash(options) ?? "/bin/sh";
  const programs = [...(env.PATH ?? "").split(delimiter), dirname(process.execPath), dirname(shell)];
  const wanted = [
    ...programs.flatMap((folder) => (basename(folder) === "bin" ? [dirname(folder), folder] : [folder])),
    ...TOOLCHAIN_VARIABLES.flatMap((name) => env[name] ?? []),
    ...HOME_TOOLCHAINS.map(inHome),
    ...ancestorsOf(root).map((folder) => join(folder, "node_modules")),
    ...basePythonsOf(root),
    ...around,
    ...(sandbox.network ? existing("/etc/resolv.conf") : []),
  ].filter(isNarrow);
  const shown = [...new Set(wanted.flatMap((path) => existing(path).flatMap((real) => [real, resolve(path)])))].filter(
    (path) => isNarrow(path) && !isWithin(root, path) && covered.some((folder) => isWithin(folder, path)),
  );

  // Resolved once: a command could otherwise turn one of these into a link to anywhere.
  const extra = sandbox.writable
    .map((path) => realPath(resolve(root, withHome(path, env))))
    .filter((path) => !isWithin(root, path));
  const hidden = [
    ...credentialsOf(env).filter((path) => !extra.includes(path)),
    ...codeCachesInReach(env, extra),
    ...SYSTEM_CREDENTIALS,
    ...(options.hidden ?? []).filter((path) => !isWithin(root, path)),
    ...(repository ? secretsAround(repository.top, root) : []),
    ...ancestorsOf(root)
      .map((folder) => join(folder, ".env"))
      .filter((path) => !statOf(path)?.isDirectory()),
  ];

  const since = Date.now();
  // A link on the way to it could be one that a command replaces.
  const blank = join(realPath(folder), "blank");
  writeFileSync(blank, "", { mode: 0o600 });

  return (placement) => ({
    root,
    placement,
    home,
    since,
    blank,
    network: sandbox.network,
    covered: covered.filter((folder) => !isWithin(root, folder)),
    shown,
    writable: [...(placement ? [] : [root]), ...extra.filter((path) => isRealFolder(path))],
    hidden: [...new Set(hidden.flatMap(existing))].filter((path) => !isWithin(path, root)),
  });
}

/** Creates the code caches that a command could write to, since only what exists can be hidden. */
function codeCachesInReach(env: Env, writable: string[]): string[] {
  const isInReach = (cache: string) => writable.some((path) => isWithin(path, cache) || isWithin(cache, path));
  return codeCaches(env).filter((cache) => {
    try {
      const real = realPath(cache);
      return isInReach(real) && isRealFolder(real, 0o700);
    } catch {
      // What this process cannot reach, its commands cannot either.
      return false;
    }
  });
}

/** A virtual environment runs on the Python that it was made from, which may be anywhere. */
function basePythonsOf(root: string): string[] {
  return [".venv", "venv", "env"].flatMap((name) => {
    const bin = /^home\s*=\s*(\/.*\/bin)\s*$/m.exec(textAt(join(root, name, "pyvenv.cfg")))?.[1];
    return bin && list(bin)?.some((entry) => entry.name.startsWith("python")) ? [bin, join(dirname(bin), "lib")] : [];
  });
}

/** The `.env` files and stored runs in the rest of the repository, and the folders that cannot be searched for them. */
function secretsAround(folder: string, workspace: string): string[] {
  if (folder === workspace) return [];
  const entries = list(folder);
  if (!entries) return [folder];
  return entries.flatMap((entry) => {
    const { name } = entry;
    const path = join(folder, name);
    if (!entry.isDirectory()) return isEnvFile(name) ? [path] : [];
    if (isRecords(name)) return [path];
    return name === "node_modules" || isGit(name) ? [] : secretsAround(path, workspace);
  });
}

/** Creates a writable folder that isn't there yet, since a command cannot. */
function isRealFolder(path: string, mode?: number): boolean {
  try {
    if (realPath(path) !== path) return false;
    if (!statOf(path)) mkdirSync(path, { recursive: true, mode });
    return true;
  } catch {
    return false;
  }
}
