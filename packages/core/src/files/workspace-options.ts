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
  /** A model's files may land in the workspace, so Wavework runs no program of its own from there. */
  hasWriter?: boolean;
  /** The real paths of files that no task may see: an evaluation's cases and specs. */
  hidden?: string[];
}

/** Whoever is using the files. */
export interface Visitor {
  task: string;
  /** Whether it may change files. */
  writer: boolean;
  /** The digest of each file, by path, as this visitor last read or wrote it. */
  seen: { get(path: string): string | undefined; set(path: string, digest: string): void };
}
