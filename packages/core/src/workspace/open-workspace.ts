import { realpathSync, statSync } from "node:fs";
import { refuse } from "../diagnostics/diagnostic.ts";
import type { RunWorkspace, WorkspaceOptions } from "../files/run-workspace.ts";
import type { Commands } from "../sandbox/commands.ts";
import type { GuardedFiles } from "./guarded-files.ts";

/** With a `guard`, this first records the files as they are. All else is loaded when it is first used. */
export async function openWorkspace(given: WorkspaceOptions): Promise<RunWorkspace> {
  if (!statSync(given.root, { throwIfNoEntry: false })?.isDirectory()) {
    refuse(`the workspace ${given.root} is not a folder`);
  }
  const root = realpathSync.native(given.root);
  const options = { ...given, root };
  const changes = given.guard && (await (await import("./changes.ts")).trackChanges(options, given.guard.folder));

  let loadedFiles: Promise<GuardedFiles> | undefined;
  let loadedCommands: Promise<Commands> | undefined;
  const files = () => (loadedFiles ??= import("./guarded-files.ts").then((it) => it.guardFiles(options, changes)));
  const commands = () => (loadedCommands ??= import("../sandbox/commands.ts").then((it) => it.openCommands(options)));

  return {
    root,
    visit: (visitor) => ({
      root,
      read: async (path) => (await files()).read(visitor, path),
      write: async (path, content) => (await files()).write(visitor, path, content),
      update: async (path, change) => (await files()).update(visitor, path, change),
      allows: async (path, access) => (await files()).allows(visitor, path, access),
      exists: async (path) => (await files()).exists(path),
      glob: async (pattern) => (await import("../files/glob.ts")).glob(root, pattern),
      search: async (pattern, scope) => (await import("../files/search.ts")).search(root, pattern, scope),
      diff,
    }),
    exec: async (command, execOptions, signal) => (await commands()).exec(command, execOptions, signal),
    async match(pattern) {
      const { glob, NO_RULES } = await import("../files/glob.ts");
      const shown = await glob(root, pattern);
      // A pattern that starts in any folder would otherwise reach into node_modules.
      return shown.length || /^(\.\/)*\*.*\//.test(pattern) ? shown : glob(root, pattern, NO_RULES);
    },
    save: async (path, content) => (await files()).save(path, content),
    diff,
    watch: async (task) => changes?.watch(task) ?? (async () => []),
    watchWrites: (task) => changes?.watchWrites(task) ?? (() => []),
    adopt: (paths) => changes?.adopt(paths),
    close: async () => (await loadedCommands)?.close(),
  };

  async function diff() {
    return changes?.diff() ?? [];
  }
}
