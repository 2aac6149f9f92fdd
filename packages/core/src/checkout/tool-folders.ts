// The ignored paths that tools keep for themselves.
import { memberAbove } from "../files/path-set.ts";
import { ancestorsOf } from "../files/real-path.ts";
import { statIn } from "./disk-walk.ts";

const CACHE =
  /(^|\/)(__pycache__|\.(pytest|mypy|ruff)_cache|\.(eslint|stylelint)cache|\.parcel-cache|\.turbo|node_modules\/\.(cache|tmp|vite[^/]*))(\/|$)/;

/** A tool makes it again when it needs it, and the user's own runs of that tool change theirs. So it never lands. */
export const isCache = (path: string): boolean => CACHE.test(path);

/** These lie in every source folder, and an overlay cannot rename a folder that holds a provided file. */
export const isLeftOutOfCheckouts = (path: string): boolean => /(^|\/)(__pycache__|\.DS_Store)$/.test(path);

const DEPENDENCIES =
  /^(.*?\/)??(node_modules|bower_components|vendor|deps|Pods|__pypackages__|\.(yarn|pnp\.[^/]+|bundle|tox|pixi|terraform|dart_tool))(?=\/|$)/;

/** The folder of installed packages that holds an ignored path, if one does. `root` is the outermost ignored path above it. */
export function packageFolderOf(files: string, root: string, path: string): string | undefined {
  const byName = DEPENDENCIES.exec(path)?.[0];
  if (byName) return memberAbove(new Set([byName]), root) ? root : byName;
  const isEnvironment = (folder: string) =>
    ["pyvenv.cfg", "conda-meta"].some((name) => statIn(files, `${folder}/${name}`));
  return [path, ...ancestorsOf(path)].findLast((folder) => folder.startsWith(root) && isEnvironment(folder));
}
