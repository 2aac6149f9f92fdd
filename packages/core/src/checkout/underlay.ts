// The two ways to give a checkout the files that are outside the run's tree.
import type { Outside } from "./outside.ts";

export interface Underlay {
  /** The files are in the checkout's own folder. Otherwise only commands see them. */
  readonly isInFolder: boolean;
  provide(outside: Outside): Promise<void>;
  /** Whether a file in the checkout's folder is one that was provided, and is unchanged. */
  isUntouched(path: string): boolean;
  /** The provided paths that are gone. A folder stands for its contents. */
  listMissing(): Promise<string[]>;
  remove(paths: string[]): Promise<void>;
  /** Makes a folder as a command would, so that what was deleted there stays deleted. */
  makeFolder(path: string): Promise<void>;
  /** Takes away all but the untouched of these paths and what is under them. Returns false if the folder cannot be used again. */
  clear(paths: string[]): Promise<boolean>;
}
