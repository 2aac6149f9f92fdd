// A case that writes, saves or runs commands has a tree of its own, which never lands.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Json } from "@wavework/sdk";
import { openCheckouts } from "../checkout/checkouts.ts";
import type { Folder } from "../checkout/folder.ts";
import type { Reading } from "../checkout/read-workspace.ts";
import type { Control } from "../control/control.ts";
import type { WorkspaceOptions } from "../files/workspace-options.ts";
import type { Engine } from "../host/engine.ts";
import type { Journal } from "../journal/journal.ts";
import type { Execution } from "../run/execute.ts";
import { readyWorkshop, settingsFor } from "../run/writers-files.ts";
import { guardFiles } from "../workspace/guarded-files.ts";
import type { RunWorkspace } from "../workspace/open-workspace.ts";

export interface OwnTree {
  /** The user's folder, except that `save` writes elsewhere. */
  workspace: RunWorkspace;
  open(journal: Journal, inputs: Record<string, Json>): Execution["files"];
  close(): void;
}

export interface OwnTrees {
  forRow(row: number, engine: Engine, workspace: RunWorkspace, control: Control): OwnTree;
  close(): void;
}

/** For the variants of one spec. They share one reading of the workspace, and the checkouts' folders. */
export async function openOwnTrees(first: Engine, options: WorkspaceOptions & { folder: string }): Promise<OwnTrees> {
  mkdirSync(options.folder, { recursive: true });
  // Each case fills in `setup` for itself. Here it only matters that there is one.
  const shared = await readyWorkshop(first, { ...options, sandbox: first.sandbox, setup: first.program.setup && [] });
  const freeFolders: Folder[] = [];
  let reading: Promise<Reading> | undefined;

  function forRow(row: number, engine: Engine, users: RunWorkspace, control: Control): OwnTree {
    const savedIn = join(options.folder, "saved", String(row + 1));
    const installed = join(shared.scratch.installed, `row-${row + 1}`);
    const workspace: RunWorkspace = {
      ...users,
      async save(path, content) {
        mkdirSync(savedIn, { recursive: true });
        const saved = guardFiles({ ...options, root: savedIn }).save(path, content);
        return { ...saved, kept: undefined };
      },
    };
    let releaseAll: (() => void) | undefined;
    return {
      workspace,
      open(journal, inputs) {
        const workshop = {
          ...shared,
          options: { ...shared.options, ...settingsFor(engine, inputs), savedIn },
          // Each run's checkouts wrap the store's git.
          store: { ...shared.store },
          scratch: { ...shared.scratch, installed },
          readWorkspace: () => (reading ??= shared.readWorkspace()),
        };
        const checkouts = openCheckouts(workshop, { journal, workspace, control, freeFolders, concurrency: 1 });
        releaseAll = checkouts.pool.releaseAll;
        return { checkouts, resume: async () => void (await checkouts.tree.current()) };
      },
      close() {
        releaseAll?.();
        if (!control.halted) shared.scratch.discard(installed);
      },
    };
  }
  return { forRow, close: () => shared.scratch.close({ keepInstalled: true }) };
}
