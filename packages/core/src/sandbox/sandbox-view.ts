import { mkdirSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { TOOLCHAIN_VARIABLES } from "@wavework/sdk";
import { ancestorsOf, existing, isWithin, realPath, statOf } from "../files/real-path.ts";
import { findRepository } from "../files/repository.ts";
import type { WorkspaceOptions } from "../files/run-workspace.ts";
import { findBash } from "./shell.ts";
import { surveyor } from "./survey.ts";

/** What a sandboxed command sees. Everything else is read-only. Each list overrides those above it. */
export interface View {
  root: string;
  /** The user's home folder. */
  home: string;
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
  readOnly: string[];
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

/** Returns the view for a command, from what is protected and what is secret in the workspace just then. */
export function viewOf(
  options: WorkspaceOptions,
  sandbox: { network: boolean; writable: string[] },
  runFolder: string,
): (fixed: string[], secret: string[]) => View {
  const { root, env } = options;
  const home = env.HOME || homedir();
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
    ...around,
    ...(repository ? [repository.gitFolder, repository.commonFolder] : []),
    ...(sandbox.network ? existing("/etc/resolv.conf") : []),
  ].filter(isNarrow);
  const shown = [...new Set(wanted.flatMap((path) => existing(path).flatMap((real) => [real, resolve(path)])))].filter(
    (path) => isNarrow(path) && !isWithin(root, path) && covered.some((folder) => isWithin(folder, path)),
  );

  // Resolved once: a command could otherwise turn one of these into a link to anywhere.
  const extra = sandbox.writable.map((path) => realPath(resolve(root, path.replace(/^~(?=\/|$)/, home))));
  const credentials = [
    ...HOME_CREDENTIALS.map(inHome).filter((path) => !extra.includes(path)),
    ...SYSTEM_CREDENTIALS,
    ...around.flatMap((top) => surveyor(top)().secret),
    ...ancestorsOf(root)
      .map((folder) => join(folder, ".env"))
      .filter((path) => !statOf(path)?.isDirectory()),
    runFolder,
  ];
  const gitFolders = repository ? [repository.gitFolder, repository.commonFolder].flatMap(existing) : [];

  const since = Date.now();
  // A link on the way to it could be one that a command replaces.
  const blank = join(realPath(runFolder), "blank");
  writeFileSync(blank, "", { mode: 0o600 });

  return (fixed, secret) => ({
    root,
    home,
    since,
    blank,
    network: sandbox.network,
    covered: covered.filter((folder) => !isWithin(root, folder)),
    shown,
    writable: [root, ...extra.filter(isRealFolder)],
    readOnly: [...new Set([...fixed, ...gitFolders])],
    hidden: [...new Set([...credentials, ...secret].flatMap(existing))].filter((path) => !isWithin(path, root)),
  });
}

/** Creates a writable folder that isn't there yet, since a command cannot. */
function isRealFolder(path: string): boolean {
  try {
    if (realPath(path) !== path) return false;
    if (!statOf(path)) mkdirSync(path, { recursive: true });
    return true;
  } catch {
    return false;
  }
}
