/** Paths from a root, each of which stands for itself and all that is under it. */
export type PathSet = ReadonlySet<string> | ReadonlyMap<string, unknown>;

/** The outermost member that is `path` or lies above it. */
export function memberAbove(members: PathSet, path: string): string | undefined {
  if (!members.size) return undefined;
  for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1)) {
    if (members.has(path.slice(0, end))) return path.slice(0, end);
  }
  return members.has(path) ? path : undefined;
}

export const isUnder = (members: PathSet, path: string): boolean => memberAbove(members, path) !== undefined;
