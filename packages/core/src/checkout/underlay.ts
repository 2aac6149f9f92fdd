// The two ways to give a checkout the files that are outside the run's tree.
import type { Contents } from "./disk-walk.ts";
import type { Outside } from "./outside.ts";

export interface Underlay {
  /** The files are in the checkout's own folder. Otherwise only commands see them. */
  readonly isInFolder: boolean;
  provide(outside: Outside): Promise<void>;
  /** What is at or under these paths of the checkout's folder, less all that is still as it was provided. */
  listTouched(paths: string[]): Promise<Contents>;
  /** The provided paths that are gone. A folder stands for its contents. */
  listMissing(): Promise<string[]>;
  remove(paths: string[]): Promise<void>;
  /** Makes a folder as a command would, so that what was deleted there stays deleted. */
  makeFolder(path: string): Promise<void>;
  /** Takes away what has been touched at or under these paths. Returns false if the folder cannot be used again. */
  clear(paths: string[]): Promise<boolean>;
}
