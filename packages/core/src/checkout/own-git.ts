// A checkout's own `.git`: the user's history, read-only, and none of their settings, hooks or credentials.

import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { textAt } from "../files/disk.ts";
import { list } from "../files/listing.ts";
import { existing, statOf } from "../files/real-path.ts";
import type { Repository } from "../files/repository.ts";
import { commitAt, headRef, refOf } from "../git/branches.ts";
import { gitIn, lineOf } from "../git/run-git.ts";
import { type Store, usersGit, usesSha256 } from "../git/store.ts";
import type { Branch } from "../journal/trees.ts";
import type { Placement } from "../sandbox/placement.ts";

/** Folders of objects, each with the path at which commands find it. */
export type History = { from: string; to: string }[];

export function borrowObjects(gitFolder: string, folders: string[]): void {
  fs.mkdirSync(join(gitFolder, "objects/info"), { recursive: true });
  fs.writeFileSync(join(gitFolder, "objects/info/alternates"), `${folders.join("\n")}\n`);
}

/** The folders that hold a repository's objects: its own, and those that it borrows from. */
export function objectFoldersOf({ commonFolder }: Repository): string[] {
  const folders = new Set(existing(join(commonFolder, "objects")));
  for (const folder of folders) {
    const lines = textAt(join(folder, "info/alternates")).split("\n").filter(Boolean);
    for (const other of lines.flatMap((line) => existing(line.startsWith("/") ? line : join(folder, line))))
      folders.add(other);
  }
  return [...folders];
}

/** Writes the `.git` that each checkout gets a copy of. */
export async function writeGitTemplate(
  store: Store,
  repository: Repository,
  folder: string,
  history: History,
  { landsOn, isEmpty }: { landsOn?: Branch; isEmpty: boolean },
): Promise<void> {
  const ask = async (...args: string[]) => lineOf(await usersGit(store, repository)(args, { allow: [1, 128] }));
  const [branch, commit, refs, autocrlf] = await Promise.all([
    landsOn ? refOf(landsOn.name) : headRef(store),
    isEmpty ? undefined : (landsOn?.commit ?? commitAt(store, "HEAD")),
    isEmpty ? "" : ask("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags", "refs/remotes"),
    ask("config", "--get", "core.autocrlf"),
  ]);
  const config = [
    usesSha256(repository) ? "[extensions]\nobjectformat = sha256\n[core]\nrepositoryformatversion = 1" : "[core]",
    `autocrlf = ${/^(true|input)$/.test(autocrlf) ? autocrlf : "false"}`,
    "[user]\nname = Wavework\nemail = wavework@localhost",
    "[gc]\nauto = 0\n",
  ];
  const write = (name: string, text: string) => {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), text);
  };
  for (const name of ["refs", "hooks"]) fs.mkdirSync(join(folder, name), { recursive: true });
  write("config", config.join("\n"));
  write("HEAD", `${branch || !commit ? `ref: ${branch || "refs/heads/main"}` : commit}\n`);
  write("packed-refs", refs && `${refs}\n`);
  if (landsOn) write(refOf(landsOn.name), `${commit}\n`);
  for (const name of [...(isEmpty ? [] : ["shallow"]), "info/exclude"]) {
    const text = textAt(join(repository.commonFolder, name));
    if (text) write(name, text);
  }
  borrowObjects(
    folder,
    history.map(({ from }) => from),
  );
  if (commit) await gitIn(store.program, folder)(["read-tree", commit], { allow: [128] });
  borrowObjects(
    folder,
    history.map(({ to }) => to),
  );
}

/** What must be mounted for that `.git` to work at the workspace's path. */
export function gitBinds(repository: Repository, folder: string, copy: string, history: History): Placement["binds"] {
  const objects = history.map((folders) => ({ ...folders, writable: false }));
  if (!repository.prefix) return objects;
  const [own, users] = [join(copy, ".git"), join(repository.top, ".git")];
  if (statOf(users)?.isDirectory()) return [...objects, { from: own, to: users, writable: true }];
  // In a linked worktree `.git` is a file, and only a file can be mounted on it.
  const pointer = join(folder, "git-pointer");
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(pointer, `gitdir: ${own}\n`);
  return [...objects, { from: own, to: own, writable: true }, { from: pointer, to: users, writable: false }];
}

/** Where nothing can be mounted, the rest of the repository is there as links. */
export function linkRestOfRepository({ top, prefix }: Repository, copy: string): void {
  let path = "";
  for (const step of prefix.split("/").filter(Boolean)) {
    for (const { name } of list(join(top, path)) ?? []) {
      if (name !== step && name !== ".git") fs.symlinkSync(join(top, path, name), join(copy, path, name));
    }
    path = join(path, step);
  }
}
