import type { ExecOptions, ExecResult, FileChange, Workspace } from "@wavework/sdk";
import type { Redactor } from "../secrets/redactor.ts";
import type { Env } from "../spec/secrets.ts";

export interface WorkspaceOptions {
  root: string;
  /** The absolute paths of the files that Wavework loaded. */
  sources: string[];
  env: Env;
  /** No write may put the redaction marker in the place of a secret. By default, those are the environment's. */
  redactor?: Redactor;
  /** The folder of the run or batch, where the files that `save` replaces are kept. Without it nothing can be saved. */
  folder?: string;
  /** Present in a run that has a writer. */
  guard?: {
    /** The run's folder, where the files are kept as the run found them. A resumed run finds them there. */
    folder: string;
    /** Absent when commands run with no sandbox. */
    sandbox?: { network: boolean; writable: string[] };
  };
}

/** Whoever is using the files. */
export interface Visitor {
  task: string;
  /** Whether it may change files. */
  writer: boolean;
  /** The digest of each file, by path, as this visitor last read or wrote it. */
  seen: { get(path: string): string | undefined; set(path: string, digest: string): void };
}

/** The workspace as a run holds it. */
export interface RunWorkspace {
  /** A real path. */
  root: string;
  /** The view of the files that one subagent, with its tools and checks, gets. */
  visit(visitor: Visitor): Workspace;
  /** Rejects only when `signal` aborts, once the command and all its children are gone. */
  exec(command: string | string[], options: ExecOptions, signal: AbortSignal): Promise<ExecResult>;
  /** The files of a `for_each`: those that `.gitignore` hides are left out, unless only they match. */
  match(pattern: string): Promise<string[]>;
  /** Writes a task's `save` file. It is the user's own doing, so it needs no earlier read. `kept` has what it replaced. */
  save(path: string, content: string): Promise<{ kept?: string }>;
  /** What differs from the files as the run found them. Empty with no `guard`. */
  diff(): Promise<FileChange[]>;
  /**
   * Starts watching for a task. The returned function lists the files that have changed since,
   * except those that only another task's `write` or `update`, or a `save`, changed.
   */
  watch(task: string): Promise<() => Promise<string[]>>;
  /** Watches only the task's own `write` and `update` calls, so no other file is read. */
  watchWrites(task: string): () => string[];
  /** Makes these files' present content the baseline, so that the diff leaves them out. */
  adopt(paths: string[]): void;
  close(): Promise<void>;
}
