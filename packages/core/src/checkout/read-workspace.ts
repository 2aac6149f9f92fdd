// The workspace as a tree: all that is committed or not ignored, with the user's uncommitted work.

import { accessSync, constants, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { MEGABYTE, textAt } from "../files/disk.ts";
import { patternsFrom, patternsWithin, rulesFor } from "../files/ignore-rules.ts";
import { onDisk } from "../files/listing.ts";
import { isUnder } from "../files/path-set.ts";
import { isEnvFile, isRecords } from "../files/protected-names.ts";
import { isWithin, statOf } from "../files/real-path.ts";
import { globalPatterns } from "../git/global-ignore.ts";
import { fieldsOf, GitFailure } from "../git/run-git.ts";
import { listNews, listOthers, presentIn, type Site, sizeAt, stage } from "../git/snapshot.ts";
import { type Store, usersGit, usesSha256 } from "../git/store.ts";
import { type Edit, type Entry, editIndex, writeTree } from "../git/trees.ts";
import { credentialsOf } from "../sandbox/sandbox-view.ts";
import type { Env } from "../spec/secrets.ts";
import type { Outside } from "./outside.ts";
import { isLitter } from "./tool-folders.ts";

/** Once untracked files come to more than `all`, those over `each` are left out of the tree until something changes them. */
const LARGE_BYTES = { all: 32 * MEGABYTE, each: 16 * 1024 };
const TRIES = 3;

export interface Reading {
  tree: string;
  outside: Outside;
}

/** `also` are paths to read even if they are ignored. */
export type ReadWorkspace = (also?: string[]) => Promise<Reading>;

/** Only what has changed is read again, thanks to the index. */
export function workspaceReader(store: Store, site: Site, env: Env): ReadWorkspace {
  const root = site.workTree;
  const withheld = new Set(
    credentialsOf(env)
      .filter((path) => isWithin(root, path))
      .map((path) => relative(root, path)),
  );
  const isPrivate = (path: string) => path.split("/").some(isRecords) || isUnder(withheld, path);
  const inherited = [...globalPatterns(env), ...patternsWithin(rulesFor(root))];
  const setExcluded = (patterns: string[]) => writeFileSync(join(store.folder, "info/exclude"), patterns.join("\n"));
  const known = new Set<string>();
  let forced: string[] = [];
  setExcluded(inherited);

  return async (asked = []) => {
    const also = asked.filter((path) => !isPrivate(path));
    const readAt = Date.now();
    await editIndex(
      store,
      site.index,
      forced.map((path) => [path, undefined]),
    );
    const [committed, { changed, added }] = await Promise.all([committedFiles(store), listNews(store, site)]);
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
    await editIndex(store, site.index, committedEnvFiles(store, root, committed));

    const [tree, others] = await Promise.all([writeTree(store, site.index), listOthers(store, site)]);
    const roots = others.filter((path) => !isPrivate(path) && !isLitter(path));
    setExcluded([...inherited, ...roots.flatMap((path) => ownPatternsOf(root, path))]);
    return { tree, outside: { roots: new Map(roots.map((path) => [path, root])), large, withheld, readAt } };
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

/** A folder such as `.venv` may be ignored by a `.gitignore` of its own, which git would not find in a checkout. */
function ownPatternsOf(root: string, path: string): string[] {
  const folder = basename(path) === ".gitignore" ? dirname(path) : path;
  return patternsFrom(textAt(join(root, folder, ".gitignore")), folder === "." ? "" : `${folder}/`);
}
