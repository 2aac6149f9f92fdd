// The workspace's files as a `for_each` or an `attach` will find them: those there now, and those that earlier tasks will save.

import { posix } from "node:path";
import type { Json } from "@wavework/sdk";
import type { FilePatterns } from "../../files/file-items.ts";
import type { WorkspaceOptions } from "../../files/workspace-options.ts";
import type { Scope, Template } from "../../graph/task.ts";
import { findWanted, wantedFor } from "../../task/attach-patterns.ts";
import { readerFor } from "../../task/reader.ts";
import { openWorkspace, type RunWorkspace } from "../../workspace/open-workspace.ts";
import { holdsUnknown, UNKNOWN } from "./unknown.ts";

export interface FilesAhead {
  /** Throws if the pattern cannot be matched. */
  items(patterns: FilePatterns, withText: boolean): Promise<Json[]>;
  /** Where a file lies on disk. Throws if it cannot be read, or will be replaced. */
  placeOf(path: string): Promise<string>;
  /** The paths that one of a step's `attach` gives. Throws if a glob matches nothing. */
  find(pattern: Template, scope: Scope): Promise<Iterable<string>>;
  /** Throws as `placeOf` does. */
  bytesOf(path: string): Promise<Uint8Array>;
  willSave(path: string): void;
  /** An earlier task may make or delete files that cannot be named. */
  mayChange: boolean;
}

export function openFilesAhead(options: WorkspaceOptions): FilesAhead {
  let workspace: RunWorkspace | undefined;
  const saved = new Set<string>();
  const found = new Map<string, string[]>();
  const texts = new Map<string, string>();
  const opened = () => (workspace ??= openWorkspace(options));

  async function textOf(path: string): Promise<string> {
    if (saved.has(path)) return UNKNOWN;
    const text = texts.get(path) ?? (await readerFor(opened(), "plan").read(path));
    texts.set(path, text);
    return text;
  }

  function unsaved(path: string): string {
    if (saved.has(posix.normalize(path))) throw new Error(`an earlier task saves ${path}`);
    return path;
  }

  const files: FilesAhead = {
    mayChange: false,
    async items(patterns, withText) {
      const present = found.get(patterns.pattern) ?? (await opened().match(patterns.pattern));
      found.set(patterns.pattern, present);
      const choice = (await import("../../files/file-items.ts")).chooseFiles(opened().root, patterns);
      const items: Json[] = [];
      for (const path of await choice.among([...present, ...saved]))
        items.push(choice.item(path, withText ? await textOf(path) : null));
      return items;
    },
    placeOf: async (path) => opened().placeOf(unsaved(path)),
    find: async (pattern, scope) =>
      (await findWanted(wantedFor(pattern, scope), opened(), readerFor(opened(), "plan"))).keys(),
    bytesOf: async (path) => readerFor(opened(), "plan").readBytes(unsaved(path)),
    willSave(path) {
      if (holdsUnknown(path)) files.mayChange = true;
      else saved.add(posix.normalize(path));
    },
  };
  return files;
}
