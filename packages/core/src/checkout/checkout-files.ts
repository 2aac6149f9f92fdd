// The file tools' view of a checkout. An ignored file is read where it lies, until a tool or a command changes it.
import { mkdirSync, rmSync } from "node:fs";
import { dirname, isAbsolute, join, normalize, relative, resolve } from "node:path";
import { explained, readBytes, writeBytes } from "../files/disk.ts";
import type { Listed } from "../files/glob.ts";
import { rulesFor } from "../files/ignore-rules.ts";
import { checkReadable, locate } from "../files/locate.ts";
import { isUnder } from "../files/path-set.ts";
import { ancestorsOf, isWithin, MAX_LINKS, realPath } from "../files/real-path.ts";
import type { Visitor } from "../files/workspace-options.ts";
import { guardFiles } from "../workspace/guarded-files.ts";
import type { Files } from "../workspace/open-workspace.ts";
import { contentsOf, statIn } from "./disk-walk.ts";
import { type Holding, missingIn } from "./holding.ts";
import { sourceOf } from "./outside.ts";
import { loadedFiles } from "./protected.ts";
import { withOriginals } from "./save-work.ts";

/** Where a path of the checkout is: in its folder, or under it in the workspace or an install. */
interface Found {
  root: string;
  path: string;
}

/** Runs each operation when nothing else is at work in the checkout. */
type Exclusively = <T>(work: (holding: Holding) => Promise<T>) => Promise<T>;

export function filesOf(root: string, exclusively: Exclusively): Files {
  const guarded = ({ workshop: { options } }: Holding, at: string) =>
    guardFiles({ ...options, root: at, sources: loadedFiles(options).map((path) => join(at, path)) });

  function reading<T>(path: string, read: (files: ReturnType<typeof guardFiles>, path: string) => T): Promise<T> {
    return exclusively(async (holding) => {
      const found = await find(holding, path);
      return read(guarded(holding, found.root), found.path);
    });
  }

  function writing(
    visitor: Visitor,
    given: string,
    write: (files: ReturnType<typeof guardFiles>, path: string) => void,
  ) {
    return exclusively(async (holding) => {
      const found = await find(holding, given);
      const files = guarded(holding, root);
      // A refusal is left to the write itself, which says why.
      if (!files.allows(visitor, found.path, "write")) return write(files, found.path);
      const { path } = locate(root, found.path);
      if (isUnder(holding.outside.withheld, path))
        throw new Error(`${given} is where the user's credentials are kept, so it cannot be written`);
      if (holding.outside.branch && sourceOf(holding.outside, path))
        throw new Error(
          `${given} is ignored by git or in a submodule, so a change to it cannot land on this run's branch`,
        );
      const from = await makeWritable(holding, { ...found, path });
      try {
        write(files, found.path);
      } catch (error) {
        if (found.root !== root) rmSync(join(root, path), { force: true });
        throw error;
      }
      holding.work = { ...holding.work, from, written: [...new Set([...(holding.work.written ?? []), path])] };
    });
  }

  const listing = <T>(work: (listed: Listed, holding: Holding) => Promise<T>) =>
    exclusively((holding) => work(listedOf(holding), holding));

  return {
    visit: (visitor) => ({
      root,
      read: (path) => reading(path, (files, at) => files.read(visitor, at)),
      readBytes: (path) => reading(path, (files, at) => files.readBytes(at)),
      exists: (path) => reading(path, (files, at) => files.exists(at)),
      allows: (path, access) => reading(path, (files, at) => files.allows(visitor, at, access)).catch(() => false),
      write: (path, content) => writing(visitor, path, (files, at) => files.write(visitor, at, content)),
      update: (path, change) => writing(visitor, path, (files, at) => files.update(visitor, at, change)),
      glob: (pattern) =>
        listing(async (listed, holding) => (await import("../files/glob.ts")).glob(listed, fromRoot(holding, pattern))),
      list: (path) =>
        listing(async (listed, holding) => {
          const found = await find(holding, path);
          return (await import("../files/list-folder.ts")).listFolder(listed, found.path, found.root);
        }),
      search: (pattern, options = {}) =>
        listing(async (listed, holding) => {
          const { search } = await import("../files/search.ts");
          const found = await find(holding, options.path ?? ".");
          const isFileBelow = found.root !== root && statIn(found.root, found.path)?.isFile();
          return search(isFileBelow ? { root: found.root } : listed, pattern, { ...options, path: found.path });
        }),
    }),
    match: (pattern) => listing(async (listed) => (await import("../files/glob.ts")).matchItems(listed, pattern)),
    placeOf: (path) => reading(path, (files, at) => files.placeOf(at)),
  };
}

/** A task knows the files by the workspace's path, and a plugin by the checkout's. */
function fromRoot({ folder: { placement } }: Holding, path: string): string {
  const known = isAbsolute(path) && [placement.files, placement.workspace].find((root) => isWithin(root, path));
  return known ? relative(known, path) || "." : path;
}

/** Follows a path through the links of the checkout and of the ignored files. The guards have the last word on it. */
async function find(holding: Holding, given: string): Promise<Found> {
  const { folder, outside } = holding;
  const { files, workspace } = folder.placement;
  const asked = fromRoot(holding, given);
  if (asked.includes("\0") || !isWithin(files, resolve(files, asked))) return { root: files, path: asked };
  const hasAll = folder.hasIgnoredFiles && folder.underlay.isInFolder;

  let [root, path] = [files, asked];
  for (let links = 0; links < MAX_LINKS; links++) {
    const real = explained(asked, () => realPath(resolve(root, path)));
    const home = [root, workspace].find((each) => isWithin(each, real));
    if (!home) throw new Error(`${asked} leads, by a symbolic link, outside the workspace`);
    const next = relative(home, real);
    // The guards will not see the name that was asked for, once a link has been followed here.
    if (home !== files || sourceOf(outside, next)) checkAskedName(root, path, next);
    if (home !== root || (root !== files && next !== path)) {
      [root, path] = [files, next];
      continue;
    }
    if (root !== files) return { root, path };

    const here = statIn(files, next);
    if (here?.isCharacterDevice()) return { root: emptyFolderOf(holding), path: next };
    const source = here || hasAll ? undefined : sourceOf(outside, next);
    const isGone = source && (isUnder(outside.withheld, next) || isUnder(await missingIn(holding), next));
    if (!source || isGone) return { root: files, path };
    [root, path] = [source, next];
  }
  throw new Error(`${asked} is a loop of symbolic links`);
}

function checkAskedName(root: string, asked: string, path: string): void {
  if (normalize(asked) !== path) checkReadable({ real: join(root, path), path, asked });
}

/** An overlay marks a deleted file with a device, which must read as no file. The folder that it is mounted on is empty. */
const emptyFolderOf = ({ folder }: Holding): string => join(folder.placement.folder, "merged");

/** Brings a file into the checkout's folder. Returns the work's `from`, with the file's first content if it is ignored. */
async function makeWritable(holding: Holding, { root, path }: Found): Promise<string> {
  const { folder, work } = holding;
  const { files } = folder.placement;
  // In place of an overlay's mark for something deleted.
  const mark = [path, ...ancestorsOf(path)].find((each) => statIn(files, each)?.isCharacterDevice());
  if (mark === path) rmSync(join(files, path));
  else if (mark) await folder.underlay.makeFolder(dirname(path));

  const below = root !== files && statIn(root, path);
  if (below) {
    mkdirSync(dirname(join(files, path)), { recursive: true });
    writeBytes(
      join(files, path),
      explained(path, () => readBytes(join(root, path), path)),
      below.mode,
    );
  }
  if (work.written?.includes(path)) return work.from;
  // What lies below has just been read as the workspace has it, whatever the commands were given.
  return withOriginals(below ? { ...holding, provided: undefined } : holding, [path]);
}

function listedOf(holding: Holding): Listed {
  const { folder, outside, workshop } = holding;
  const { files } = folder.placement;
  return {
    root: files,
    rules: rulesFor(workshop.options.root),
    async elsewhere(within, { ignored }) {
      if (folder.hasIgnoredFiles && folder.underlay.isInFolder) return new Map();
      const paths = ignored
        ? await ignoredFilesIn(holding, within)
        : [...outside.large].filter((path) => path.startsWith(within));
      const missing = paths.length ? await missingIn(holding) : new Set<string>();
      const shown = paths.filter((path) => !isUnder(missing, path) && !isUnder(outside.withheld, path));
      const places = shown.map((path): [string, string] => [path, `${sourceOf(outside, path)}/${path}`]);
      return new Map(places.filter(([path]) => statIn(sourceOf(outside, path) ?? "", path)?.isFile()));
    },
  };
}

async function ignoredFilesIn({ outside }: Holding, within: string): Promise<string[]> {
  const folder = within.slice(0, -1);
  const source = sourceOf(outside, folder);
  const starts = source ? [[folder, source]] : [...outside.roots].filter(([path]) => path.startsWith(within));
  const found = await Promise.all(starts.map(([path = "", holder = ""]) => contentsOf(holder, [path])));
  return found.flatMap(({ files }) => files);
}
