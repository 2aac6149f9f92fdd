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

const isFixed = (name: string) => isGit(name) || isRecords(name) || isConfigFile(name);
const isEntered = (entry: Entry) => entry.isDirectory() && entry.name !== "node_modules" && !isFixed(entry.name);

function addEntry(survey: Survey, entry: Entry, path: string): void {
  const { name } = entry;
  if (isRecords(name) || (isEnvFile(name) && !entry.isDirectory())) survey.secret.push(path);
  if (isFixed(name)) survey.fixed.push(path);
  else if (isManifest(name) && !entry.isDirectory()) survey.manifests.push(path);
}

/** Returns a function that surveys `top`, outside `node_modules`. It lists only the folders that have changed. */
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
        const path = join(folder, entry.name);
        addEntry(survey, entry, path);
        if (isEntered(entry)) folders.push(path);
      }
    }
    survey.secret.push(...survey.closed);
    return survey;
  };
}
