import { join } from "node:path";
import { isOlderThanClockTick, statSignature } from "../files/file-state.ts";
import { type Entry, list, onDisk } from "../files/listing.ts";
import { isConfigFile, isEnvFile, isGit, isManifest, isRecords } from "../files/protected-names.ts";
import { statOf } from "../files/real-path.ts";

/** Where the protected names are, ignored by git or not, as absolute paths. */
export interface Survey {
  /** Every `.git`, `.wavework` and config file. */
  fixed: string[];
  /** Every `.env` file and `.wavework`, and the closed folders, which might hold one. */
  secret: string[];
  manifests: string[];
  /** The folders that cannot be listed. */
  closed: string[];
}

const matters = (entry: Entry) =>
  entry.isDirectory() || [isGit, isRecords, isConfigFile, isEnvFile, isManifest].some((is) => is(entry.name));

/** Gives a function that surveys `top`, outside `node_modules`. It lists only the folders that have changed. */
export function surveyor(top: string): () => Survey {
  const listed = new Map<string, { stamp: string; entries?: Entry[] }>();

  function entriesOf(folder: string): Entry[] | undefined {
    const stat = statOf(onDisk(folder));
    if (!stat) return [];
    const known = listed.get(folder);
    if (known?.stamp === statSignature(stat)) return known.entries;
    const stamp = isOlderThanClockTick(stat) ? statSignature(stat) : "";
    const entries = list(folder)?.filter(matters);
    listed.set(folder, { stamp, entries });
    return entries;
  }

  return () => {
    const survey: Survey = { fixed: [], secret: [], manifests: [], closed: [] };
    const folders = [top];
    for (const folder of folders) {
      const entries = entriesOf(folder);
      if (!entries) survey.closed.push(folder);
      for (const entry of entries ?? []) {
        const { name } = entry;
        const path = join(folder, name);
        if (isRecords(name) || (isEnvFile(name) && !entry.isDirectory())) survey.secret.push(path);
        if (isGit(name) || isRecords(name) || isConfigFile(name)) survey.fixed.push(path);
        else if (entry.isDirectory() && name !== "node_modules") folders.push(path);
        else if (isManifest(name)) survey.manifests.push(path);
      }
    }
    survey.secret.push(...survey.closed);
    return survey;
  };
}
