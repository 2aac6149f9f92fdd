// The user's own folder. Only `save`, a landing and the user's own commands change it.

import { realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import type { ExecOptions, ExecResult, Workspace } from "@wavework/sdk";
import { refuse } from "../diagnostics/diagnostic.ts";
import type { Visitor, WorkspaceOptions } from "../files/workspace-options.ts";
import type { Commands } from "../sandbox/commands.ts";
import type { Runner } from "../sandbox/run-process.ts";
import type { GuardedFiles, Saved } from "./guarded-files.ts";

/** The files that a task sees: those of the workspace, or of a checkout. */
export interface Files {
  /** The view that one subagent, with its tools and checks, gets. */
  visit(visitor: Visitor): Omit<Workspace, "diff">;
  /** The files of a `for_each`: those that `.gitignore` hides are left out, unless only they match. */
  match(pattern: string): Promise<string[]>;
  /** Where a file lies on disk. Throws unless a task may read it. */
  placeOf(path: string): Promise<string>;
}

export interface RunWorkspace extends Files {
  /** A real path. */
  root: string;
  /** The real path of the folder for the run's or the batch's own files. A queue's worker has neither. */
  records(): string;
  /** Rejects only when `signal` aborts, once the command and all its children are gone. A `runner` runs it elsewhere. */
  exec(command: string | string[], options: ExecOptions, signal: AbortSignal, runner?: Runner): Promise<ExecResult>;
  /** Writes a task's `save` file. It is the user's own doing, so it needs no earlier read. */
  save(path: string, content: string): Promise<Saved>;
  close(): Promise<void>;
}

/** Each part is loaded when it is first used. */
export function openWorkspace(given: WorkspaceOptions): RunWorkspace {
  if (!statSync(given.root, { throwIfNoEntry: false })?.isDirectory()) {
    refuse(`the workspace ${given.root} is not a folder`);
  }
  const root = realpathSync.native(given.root);
  const options = { ...given, root };
  const listed = { root, hidden: given.hidden };

  let loadedFiles: Promise<GuardedFiles> | undefined;
  let loadedCommands: Promise<Commands> | undefined;
  const files = () => (loadedFiles ??= import("./guarded-files.ts").then((it) => it.guardFiles(options)));
  const commands = () => (loadedCommands ??= import("../sandbox/commands.ts").then((it) => it.openCommands(options)));

  return {
    root,
    records: () => (given.folder ? realpathSync.native(given.folder) : join(root, ".wavework")),
    visit(given) {
      const visitor = { ...given, writer: false };
      return {
        root,
        read: async (path) => (await files()).read(visitor, path),
        readBytes: async (path) => (await files()).readBytes(path),
        write: async (path, content) => (await files()).write(visitor, path, content),
        update: async (path, change) => (await files()).update(visitor, path, change),
        allows: async (path, access) => (await files()).allows(visitor, path, access),
        exists: async (path) => (await files()).exists(path),
        glob: async (pattern) => (await import("../files/glob.ts")).glob(listed, pattern),
        list: async (path) => (await import("../files/list-folder.ts")).listFolder(listed, path),
        search: async (pattern, scope) => (await import("../files/search.ts")).search(listed, pattern, scope),
      };
    },
    match: async (pattern) => (await import("../files/glob.ts")).matchItems(listed, pattern),
    placeOf: async (path) => (await files()).placeOf(path),
    exec: async (...args) => (await commands()).exec(...args),
    save: async (path, content) => (await files()).save(path, content),
    close: async () => (await loadedCommands)?.close(),
  };
}
