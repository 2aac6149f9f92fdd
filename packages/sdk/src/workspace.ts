/** The files that a task works on: in a run with a writer, a checkout of the user's. Paths are relative to `root`, and none may lead outside it. */
export interface Workspace {
  /** The folder's real, absolute path. A type that changes files there by itself must declare `writes`. */
  readonly root: string;
  /** A text file's exact content. Throws for a file that is missing, binary, too large or off limits. */
  read(path: string): Promise<string>;
  /** Any file's content, up to 20 MB. Throws for a file that is missing, too large or off limits. */
  readBytes(path: string): Promise<Uint8Array>;
  /** Creates or replaces a file. Throws if it exists and this task has not read its current content. */
  write(path: string, content: string): Promise<void>;
  /** Rewrites a text file from its current content. */
  update(path: string, change: (content: string) => string): Promise<void>;
  /** Whether the guards let this task read or write a path, whatever is there now. */
  allows(path: string, access: "read" | "write"): Promise<boolean>;
  /** Whether a file or folder exists. */
  exists(path: string): Promise<boolean>;
  /** The sorted paths of the readable files that match a glob and that `.gitignore` doesn't hide. */
  glob(pattern: string): Promise<string[]>;
  /**
   * The sorted names in a folder, of what `glob` would list, with a slash after each folder's. An ignored folder can be
   * listed by its name. Returns nothing if the path is no folder.
   */
  list(path: string): Promise<string[] | undefined>;
  /** The matching lines of the text files that `glob` would list, in order. Throws if the pattern is too slow. */
  search(pattern: RegExp, options?: SearchOptions): Promise<LineMatch[]>;
  /** What this run has changed so far. Always empty in a run with no writer. */
  diff(): Promise<FileChange[]>;
}

export interface SearchOptions {
  /** A glob; or a file or folder, even an ignored one. The whole workspace by default. */
  path?: string;
  /** The search stops at this many lines: 1,000 by default. */
  limit?: number;
  /** The most lines to find in any one file. */
  limitPerFile?: number;
  /** How many lines to give from before each match, and from after it. */
  before?: number;
  after?: number;
  signal?: AbortSignal;
}

/** A line that a search found. `line` and `column` count from 1. */
export interface LineMatch {
  path: string;
  line: number;
  column: number;
  text: string;
  /** The lines around it, if the search asked for them. */
  before?: string[];
  after?: string[];
}

/** One file that differs from how the run found it. */
export interface FileChange {
  path: string;
  status: "added" | "modified" | "deleted" | "renamed";
  /** The path that a renamed file had. */
  oldPath?: string;
  /** This file's part of a git patch. A binary, generated, ignored or very large file is only named, in a comment. */
  patch: string;
  binary: boolean;
}

export interface ExecOptions {
  /** Added to the short allow-list of the environment that every command gets. */
  env?: Record<string, string>;
  stdin?: string;
  /** `false` lifts the sandbox for this command, which then runs in the user's folder, once the changes so far have been reviewed and have landed. */
  sandbox?: boolean;
  /** Ends the command and all its children after this long. */
  timeoutMs?: number;
  /** `false` lets a text go on after one of its commands fails, as at a prompt. */
  errexit?: boolean;
  /** Makes a pipeline in a text fail if any of its commands does. With no bash, that needs an sh that can. */
  pipefail?: boolean;
}

export interface ExecResult {
  /** 128 plus the signal's number for a command that was killed; 127 for one that could not start. */
  code: number;
  stdout: string;
  stderr: string;
  /** Why Wavework ended the command, if it did. */
  killed?: "timeout" | "too much output";
  /** Set when standard output is not valid UTF-8, so `stdout` has U+FFFD in place of some bytes. */
  notText?: true;
}

/**
 * Runs a command in the workspace, under the sandbox's rules.
 * A string goes to `bash -e`, or to `sh -e` where there is no bash. A list goes to no shell.
 */
export type Exec = (command: string | string[], options?: ExecOptions) => Promise<ExecResult>;

/** What subagent types, tools and checks all get. */
export interface WorkContext {
  workspace: Workspace;
  exec: Exec;
  /** Aborts on a timeout or an interruption. */
  signal: AbortSignal;
}
