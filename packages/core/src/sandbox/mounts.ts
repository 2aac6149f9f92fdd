import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { ancestorsOf, existing, isWithin, statOf } from "../files/real-path.ts";
import type { View } from "./sandbox-view.ts";

type Kind = "covered" | "shown" | "writable" | "readOnly" | "hidden";

export interface Mount {
  path: string;
  kind: Kind;
  /** The mount lies below a writable folder, where a command can put a link at any path that is not a mount point. */
  nested: boolean;
}

const outermostFirst = (paths: Iterable<string>) => [...paths].sort((a, b) => a.length - b.length);
const isReal = (path: string) => existing(path)[0] === path;

/**
 * The mounts that give a view on Linux, outermost first. No nested one is reached through a link, and every folder
 * between it and the writable one is a mount point too. A command cannot rename or replace a mount point.
 */
export function mountsOf(view: View): Mount[] {
  const mounts = new Map<string, Kind>([["/", "shown"]]);
  const kindAt = (path: string) => mounts.get([path, ...ancestorsOf(path)].find((each) => mounts.has(each)) ?? "/");
  const isBelow = (kind: Kind, path: string) => ancestorsOf(path).some((folder) => mounts.get(folder) === kind);
  const mount = (kind: Kind, paths: string[], over: Kind[]) => {
    for (const path of outermostFirst(paths)) if (over.some((each) => each === kindAt(path))) mounts.set(path, kind);
  };

  mount("covered", view.covered, ["shown", "covered"]);
  mount("shown", view.shown, ["covered"]);
  mount("writable", view.writable, ["shown", "covered"]);
  // A read-only mount doesn't stop a connection to a socket.
  mount("hidden", [...view.hidden, ...listeningSockets()], ["shown", "writable", "readOnly"]);

  const { placement } = view;
  if (placement) {
    mount("readOnly", [placement.top], ["writable"]);
    mount("covered", [placement.shelf, ...placement.gitFolders], ["shown", "writable", "readOnly"]);
    // The checkout is mounted over the workspace, and holds nothing that needs a mount of its own.
    for (const path of mounts.keys())
      if (path !== placement.workspace && isWithin(placement.workspace, path)) mounts.delete(path);
  }

  // Parts of the view were found when the run began, and may since have gone or become links.
  for (const path of outermostFirst(mounts.keys())) {
    const isStale = kindAt(dirname(path)) === "writable" && !isReal(path);
    if (isStale || isBelow("hidden", path)) mounts.delete(path);
  }
  mount("writable", [...mounts.keys()].flatMap(ancestorsOf), ["writable"]);

  return [...mounts]
    .sort(([a], [b]) => a.length - b.length)
    .map(([path, kind]) => ({ path, kind, nested: isBelow("writable", path) }));
}

function listeningSockets(): string[] {
  const table = existing("/proc/net/unix").map((path) => readFileSync(path, "utf8"));
  const paths = new Set(table.join("").match(/(?<= )\/.*$/gm));
  return [...paths].flatMap(existing).filter((path) => statOf(path)?.isSocket() && !isWithin("/dev", path));
}
