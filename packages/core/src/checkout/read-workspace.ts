// The workspace as a tree: all that is committed or not ignored, with the user's uncommitted work.

import { accessSync, constants } from "node:fs";
import { basename } from "node:path";
import { MEGABYTE } from "../files/disk.ts";
import { onDisk } from "../files/listing.ts";
import { isEnvFile } from "../files/protected-names.ts";
import { statOf } from "../files/real-path.ts";
import { fieldsOf, GitFailure } from "../git/run-git.ts";
import { listOthers, listUnstaged, presentIn, type Site, sizeAt, stage } from "../git/snapshot.ts";
import { type Store, usersGit, usesSha256 } from "../git/store.ts";
import { type Edit, type Entry, editIndex, writeTree } from "../git/trees.ts";
import type { Branch, Trees } from "../journal/trees.ts";
import type { Env } from "../spec/secrets.ts";
import { openIgnored } from "./ignored.ts";
import type { Outside } from "./outside.ts";

/** Once untracked files come to more than `all`, those over `each` are left out of the tree until something changes them. */
const LARGE_BYTES = { all: 32 * MEGABYTE, each: 16 * 1024 };
const TRIES = 3;

export interface Reading {
  tree: string;
  outside: Outside;
  branch?: Branch;
}

/** What a reading is to take the place of. */
export interface LastReading {
  trees: Trees;
  /** The user's own command has just run, and may have switched branches. */
  isAfterCommand?: boolean;
}

/** `also` are paths to read even if they are ignored. */
export type ReadWorkspace = (also?: string[], earlier?: LastReading) => Promise<Reading>;

/** Only what has changed is read again, thanks to the index. */
export function workspaceReader(store: Store, site: Site, env: Env, hidden?: string[]): ReadWorkspace {
  const root = site.workTree;
  const { isPrivate, outsideOf } = openIgnored(store, root, env, hidden);
  const known = new Set<string>();
  let forced: string[] = [];

  return async (asked = []) => {
    const also = asked.filter((path) => !isPrivate(path));
    const readAt = Date.now();
    await editIndex(
      store,
      site,
      forced.map((path) => [path, undefined]),
    );
    const [committed, { changed, added }] = await Promise.all([committedFiles(store), listUnstaged(store, site)]);
    for (const path of forced) known.delete(path);
    const fresh = new Set([...added, ...[...committed.keys()].filter((path) => !known.has(path))]);
    const wanted = [...fresh].filter((path) => !isPrivate(path) && !isEnvFile(basename(path)));
    const large = largeAmong(
      root,
      wanted.filter((path) => !committed.has(path)),
    );
    for (const path of also) large.delete(path);
    forced = also.filter((path) => !committed.has(path));
    for (const path of committed.keys()) known.add(path);

    const paths = [...changed, ...wanted.filter((path) => !large.has(path)), ...also];
    await stageWhileInUse(
      store,
      site,
      paths.filter((path) => !isEnvFile(basename(path))),
      committed.size === 0,
    );
    await editIndex(store, site, committedEnvFiles(store, root, committed));

    const [tree, others] = await Promise.all([writeTree(store, site), listOthers(store, site)]);
    return { tree, outside: outsideOf(others, { large, readAt }) };
  };
}

async function committedFiles(store: Store): Promise<Map<string, Entry>> {
  const { repository } = store;
  if (!repository) return new Map();
  const args = ["ls-tree", "-r", "-z", "--full-tree", `HEAD:${repository.prefix}`];
  // It fails if there is no commit, or the workspace is not in it.
  const lines = fieldsOf(await usersGit(store, repository)(args, { allow: [128] }));
  const files = new Map<string, Entry>();
  for (const line of lines) {
    const [, mode, id, path] = /^(\d+) blob (\w+)\t(.+)$/s.exec(line) ?? [];
    if (mode && id && path) files.set(path, { mode, id });
  }
  return files;
}

/** A committed `.env` file counts as it was committed, since an edit to it is where a real secret goes. */
function committedEnvFiles({ repository }: Store, root: string, committed: Map<string, Entry>): Edit[] {
  if (!repository || usesSha256(repository)) return [];
  const isPresent = presentIn(root);
  return [...committed]
    .filter(([path]) => isEnvFile(basename(path)))
    .map(([path, entry]) => [path, isPresent(path) ? entry : undefined]);
}

function largeAmong(root: string, untracked: string[]): Set<string> {
  const sizes = untracked.map((path) => sizeAt(root, path));
  if (sizes.reduce((sum, size) => sum + size, 0) <= LARGE_BYTES.all) return new Set();
  return new Set(untracked.filter((_, index) => (sizes[index] ?? 0) > LARGE_BYTES.each));
}

/** The user may be saving a file at this moment. A file that cannot be read at all is left out. */
async function stageWhileInUse(store: Store, site: Site, paths: string[], areAllNew: boolean): Promise<void> {
  // Git then writes one pack, and not a file for each.
  const settings = areAllNew && paths.length > 100 ? ["-c", "core.bigFileThreshold=1"] : [];
  for (let tries = 1; ; tries++) {
    try {
      return await stage(
        store,
        site,
        tries === 1 ? paths : paths.filter((path) => mayRead(`${site.workTree}/${path}`)),
        settings,
      );
    } catch (error) {
      if (!(error instanceof GitFailure) || error.code || tries === TRIES) throw error;
    }
  }
}

function mayRead(file: string): boolean {
  try {
    if (statOf(onDisk(file))?.isFile()) accessSync(onDisk(file), constants.R_OK);
    return true;
  } catch {
    return false;
  }
}
