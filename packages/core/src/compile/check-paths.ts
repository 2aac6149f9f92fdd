// What can be seen to be wrong with a path in the workspace, whatever the workspace and the inputs are.
import { posix } from "node:path";
import type { Template } from "../graph/task.ts";
import { report, type Spot } from "../spec/source.ts";
import type { Reach } from "./context.ts";
import { FILE_ITEM } from "./shapes.ts";

/** The first part of a path, as far as it is written out before any placeholder. */
function firstPart([head, ...rest]: Template): string | undefined {
  if (typeof head !== "string") return undefined;
  return posix.normalize(rest.length > 0 ? head.slice(0, head.lastIndexOf("/") + 1) : head).split("/")[0];
}

export function checkPath(path: Template, at: Spot): void {
  if (firstPart(path) !== "..") return;
  const fix =
    "paths start from the workspace, not from this file: leave out ../, and choose the folder with --workspace";
  report(at, "this path leads out of the workspace", fix);
}

export function checkSavePath(path: Template, at: Spot, { context, item }: Reach): void {
  checkPath(path, at);
  const hasWholeItem = path.some((part) => typeof part !== "string" && part.root === "item" && part.path.length === 0);
  if (hasWholeItem) {
    context.later.push(() => {
      if (item?.() !== FILE_ITEM) return;
      const fix = "write {item.name}, or {item.relative} to keep its folders";
      report(at, "{item} is the whole file, with its text, and cannot be part of a path", fix, { text: "{item}" });
    });
  }
  const folder = firstPart(path);
  if (folder === ".git" || folder === ".wavework")
    report(at, `nothing can be saved into ${folder}`, "name another folder");
}
