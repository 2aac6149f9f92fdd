import { basename } from "node:path";
import { isEnvFile } from "../files/protected-names.ts";
import { isLockFile } from "./lock-files.ts";

/** Why every diff for a reader only names a file of this name, if it does. */
export function whyNeverQuoted(path: string): string | undefined {
  if (isEnvFile(basename(path))) return "it may hold secrets";
  return isLockFile(path) ? "it is a lock file" : undefined;
}
