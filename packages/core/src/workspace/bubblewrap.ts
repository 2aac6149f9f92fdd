import { readFileSync } from "node:fs";
import { ancestorsOf, existing, isWithin, statOf } from "./real-path.ts";
import type { View } from "./sandbox-view.ts";

type Kind = "covered" | "shown" | "writable" | "readOnly" | "hidden";

/** bubblewrap's options for a view. `blank` is an empty file, which stands in for each hidden one. */
export function bubblewrapOptions(view: View, blank: string): string[] {
  const mounts = new Map<string, Kind>([["/", "shown"]]);
  const mountOver = (path: string) => [path, ...ancestorsOf(path)].find((each) => mounts.has(each)) ?? "/";
  const kindAt = (path: string) => mounts.get(mountOver(path));
  const outermostFirst = (paths: Iterable<string>) => [...paths].sort((a, b) => a.length - b.length);
  const mount = (kind: Kind, paths: string[], over: Kind[]) => {
    for (const path of outermostFirst(paths)) if (over.some((each) => each === kindAt(path))) mounts.set(path, kind);
  };

  mount("covered", view.covered, ["shown", "covered"]);
  mount("shown", view.shown, ["covered"]);
  mount("writable", view.writable, ["shown", "covered"]);
  mount("readOnly", view.readOnly, ["writable"]);
  // A mount point cannot be renamed, so this keeps a protected path from being moved aside with its folder.
  for (const [path, kind] of [...mounts]) {
    const above = kind === "readOnly" ? ancestorsOf(path) : [];
    mount("writable", above, ["writable"]);
  }
  // A read-only mount doesn't stop a connection to a socket.
  mount("hidden", [...view.hidden, ...listeningSockets()], ["shown", "writable", "readOnly"]);

  const seen = outermostFirst(mounts.keys()).filter(
    (path) => !ancestorsOf(path).some((it) => mounts.get(it) === "hidden"),
  );
  const hiddenFolders = seen.filter((path) => mounts.get(path) === "hidden" && statOf(path)?.isDirectory());
  const optionsFor = (path: string): string[] => {
    const kind = mounts.get(path);
    if (kind === "covered") return ["--tmpfs", path];
    if (hiddenFolders.includes(path)) return ["--tmpfs", path, "--remount-ro", path];
    if (kind === "hidden") return ["--ro-bind", blank, path];
    return [kind === "writable" ? "--bind" : "--ro-bind-try", path, path];
  };
  const [outside, inDev] = [false, true].map((want) => seen.filter((path) => isWithin("/dev", path) === want));
  return [
    ...["--unshare-all", ...(view.network ? ["--share-net"] : []), "--cap-drop", "ALL"],
    ...["--die-with-parent", "--new-session", "--info-fd", "3"],
    ...(outside ?? []).flatMap(optionsFor),
    ...["--dev", "/dev", "--proc", "/proc", ...(inDev ?? []).flatMap(optionsFor)],
    ...["--setenv", "TMPDIR", "/tmp", "--chdir", view.root],
  ];
}

function listeningSockets(): string[] {
  const table = existing("/proc/net/unix").map((path) => readFileSync(path, "utf8"));
  const paths = new Set(table.join("").match(/(?<= )\/.*$/gm));
  return [...paths].flatMap(existing).filter((path) => statOf(path)?.isSocket() && !isWithin("/dev", path));
}
