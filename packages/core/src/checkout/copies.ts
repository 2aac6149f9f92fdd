// The ignored files are copied into the checkout, or cloned where the file system can. They serve task after task.
import { execFile } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { list, onDisk } from "../files/listing.ts";
import { paced } from "../files/pace.ts";
import { isUnder, type PathSet } from "../files/path-set.ts";
import { isGit, isRecords } from "../files/protected-names.ts";
import { setStamp } from "../files/stamp.ts";
import { fieldsOf } from "../git/run-git.ts";
import type { Placement } from "../sandbox/placement.ts";
import { type Contents, contentsOf, hasClearWay, statIn } from "./disk-walk.ts";
import { copyFile, mirror } from "./mirror.ts";
import type { Underlay } from "./underlay.ts";

export function copiesIn({ folder, files }: Placement): Underlay {
  /** It is newer than all that was provided, and older than any later change. */
  const stamp = join(folder, "provided");
  /** Each folder as it was provided. */
  let folders = new Map<string, { inode?: number; names: string[] }>();
  /** The provided paths, outermost only. */
  let roots: PathSet = new Set();
  let isComplete = false;

  const remove = (path: string) => rmSync(onDisk(`${files}/${path}`), { recursive: true, force: true });
  const namesIn = (path: string) => list(`${files}/${path}`)?.map(({ name }) => name) ?? [];
  const isAsProvided = (path: string) => folders.has(path) && folders.get(path)?.inode === statIn(files, path)?.ino;

  /** The provided paths that have changed, and all that is new among them. A folder that was moved has only new files. */
  async function changed(): Promise<Contents> {
    const paths = roots.size ? (await changedSince(stamp, files)).filter((path) => isUnder(roots, path)) : [];
    const contents = await contentsOf(
      files,
      paths.filter((path) => !isAsProvided(path)),
      { whole: true },
    );
    return {
      files: [...new Set(contents.files)],
      folders: [...new Set([...paths.filter(isAsProvided), ...contents.folders])],
    };
  }

  async function touched(paths: string[], { whole }: { whole: boolean }): Promise<Contents> {
    const others = await contentsOf(
      files,
      paths.filter((path) => !isUnder(roots, path)),
      { whole },
    );
    const wanted = new Set(paths);
    const counts = (path: string) =>
      isUnder(wanted, path) && (whole || !path.split("/").some((name) => isGit(name) || isRecords(name)));
    const own = await changed();
    const isOwn = (path: string) => isUnder(roots, path);
    return {
      files: [...others.files.filter((path) => !isOwn(path)), ...own.files.filter(counts)],
      folders: [...others.folders.filter((path) => !isOwn(path)), ...own.folders.filter(counts)],
    };
  }

  async function listMissing(): Promise<string[]> {
    const inChanged = (await changed()).folders.flatMap(
      (path) => folders.get(path)?.names.map((name) => `${path}/${name}`) ?? [],
    );
    const isGone = (path: string) =>
      !hasClearWay(files, path) || statIn(files, path)?.isDirectory() !== folders.has(path);
    return [...roots.keys(), ...inChanged].filter(isGone);
  }

  return {
    isInFolder: true,
    async provide(outside) {
      if (!isComplete) {
        await mirror(outside, files, copyFile);
        roots = new Set([...outside.roots.keys()].filter((path) => hasClearWay(files, path) && statIn(files, path)));
        folders = new Map();
        await paced((await contentsOf(files, roots.keys(), { whole: true })).folders, (path) => {
          folders.set(path, { inode: statIn(files, path)?.ino, names: namesIn(path) });
        });
      }
      await setStamp(stamp);
    },
    listTouched: (paths) => touched(paths, { whole: false }),
    listMissing,
    async remove(paths) {
      for (const path of paths) if (hasClearWay(files, path)) remove(path);
    },
    makeFolder: async (path) => void mkdirSync(`${files}/${path}`, { recursive: true }),
    async clear(paths) {
      const contents = await touched(paths, { whole: true });
      const isProvidedWithin = (path: string) => [...roots.keys()].some((root) => root.startsWith(`${path}/`));
      for (const path of contents.files) remove(path);
      for (const path of contents.folders) if (!isAsProvided(path) && !isProvidedWithin(path)) remove(path);
      isComplete = roots.size > 0 && (await listMissing()).length === 0;
      return true;
    },
  };
}

/** No program can set a change time back. What `find` cannot enter, no command can use either. */
function changedSince(stamp: string, folder: string): Promise<string[]> {
  const options = {
    cwd: folder,
    env: { PATH: "/usr/bin:/bin" },
    encoding: "buffer",
    maxBuffer: Number.POSITIVE_INFINITY,
  } as const;
  return new Promise((resolve, reject) => {
    execFile(
      "find",
      [".", "-path", "./.git", "-prune", "-o", "-cnewer", stamp, "-print0"],
      options,
      (error, stdout) => {
        if (error && typeof error.code !== "number") reject(error);
        else resolve(fieldsOf(stdout).map((path) => path.slice("./".length)));
      },
    );
  });
}
