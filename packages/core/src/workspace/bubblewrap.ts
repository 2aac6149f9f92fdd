import { readFileSync } from "node:fs";
import { ancestorsOf, existing, isWithin, statOf } from "./real-path.ts";
import type { View } from "./sandbox-view.ts";

type Kind = "covered" | "shown" | "writable" | "readOnly" | "hidden";

export function bubblewrapOptions(view: View): string[] {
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
  // A read-only mount doesn't stop a connection to a socket.
  mount("hidden", [...view.hidden, ...listeningSockets()], ["shown", "writable", "readOnly"]);
  // A mount point cannot be renamed, so this keeps a protected path from being moved aside with its folder.
  const guarded = [...mounts].filter(([, kind]) => kind === "readOnly" || kind === "hidden");
  mount(
    "writable",
    guarded.flatMap(([path]) => ancestorsOf(path)),
    ["writable"],
  );

  const seen = outermostFirst(mounts.keys()).filter(
    (path) => !ancestorsOf(path).some((it) => mounts.get(it) === "hidden"),
  );
  const hiddenFolders = seen.filter((path) => mounts.get(path) === "hidden" && statOf(path)?.isDirectory());
  const optionsFor = (path: string): string[] => {
    const kind = mounts.get(path);
    if (kind === "covered") return ["--tmpfs", path];
    if (hiddenFolders.includes(path)) return ["--tmpfs", path, "--remount-ro", path];
    if (kind === "hidden") return ["--ro-bind", view.blank, path];
    const [real = path] = existing(path);
    if (real !== path && kind === "shown") return ["--symlink", real, path];
    return [kind === "writable" ? "--bind" : "--ro-bind-try", path, path];
  };
  const system = ["--dev", "/dev", "--proc", "/proc"];
  return [
    ...["--unshare-all", ...(view.network ? ["--share-net"] : []), "--cap-drop", "ALL"],
    ...["--die-with-parent", "--new-session", "--info-fd", "3"],
    ...seen.flatMap((path) => (path === "/" ? [...optionsFor(path), ...system] : optionsFor(path))),
    ...["--setenv", "TMPDIR", "/tmp", "--chdir", view.root],
  ];
}

function listeningSockets(): string[] {
  const table = existing("/proc/net/unix").map((path) => readFileSync(path, "utf8"));
  const paths = new Set(table.join("").match(/(?<= )\/.*$/gm));
  return [...paths].flatMap(existing).filter((path) => statOf(path)?.isSocket() && !isWithin("/dev", path));
}
