import { existsSync, lstatSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, refuse } from "../diagnostics/diagnostic.ts";

/** The folders of `.wavework` that hold one folder an id. */
export type Shelf = "runs" | "batches";

export interface Stored {
  id: string;
  folder: string;
}

const NOUNS = { runs: "run", batches: "batch" };

const ABSENT_IS_FINE = { throwIfNoEntry: false } as const;

const shelfPath = (workspace: string, shelf: Shelf) => join(workspace, ".wavework", shelf);

/** Makes a folder that only its owner can read and that git ignores. Ids sort by time. */
export function createStored(workspace: string, shelf: Shelf): Stored {
  const time = new Date().toISOString().replace(/[-:Z]/g, "").replace(/[T.]/g, "-");
  const id = `${shelf === "batches" ? "batch-" : ""}${time}${Math.random().toString(36).slice(2, 6)}`;
  const folder = join(shelfPath(workspace, shelf), id);
  // A cloned repository could bring a link by either name, and so have runs written wherever it likes.
  const link = [join(workspace, ".wavework"), shelfPath(workspace, shelf)].find((path) =>
    lstatSync(path, ABSENT_IS_FINE)?.isSymbolicLink(),
  );
  if (link) refuse(`${link} is a symbolic link, and runs are stored only inside the workspace`, "remove it");
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const ignore = join(workspace, ".wavework", ".gitignore");
    if (!lstatSync(ignore, ABSENT_IS_FINE)) writeFileSync(ignore, "*\n");
  } catch (error) {
    refuse(`cannot store the ${NOUNS[shelf]}: ${messageOf(error)}`, "free some space, or choose another --workspace");
  }
  return { id, folder };
}

/** Oldest first. */
export function listStored(workspace: string, shelf: Shelf): Stored[] {
  const path = shelfPath(workspace, shelf);
  if (!existsSync(path)) return [];
  const ids = readdirSync(path, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? [entry.name] : []));
  return ids.sort().map((id) => ({ id, folder: join(path, id) }));
}

/** The one whose id is `wanted`, or alone starts or ends with it. By default the latest. */
export function findStored(workspace: string, shelf: Shelf, wanted?: string): Stored {
  const all = listStored(workspace, shelf);
  const noun = NOUNS[shelf];
  const latest = all.at(-1);
  if (!latest) refuse(`there is no ${noun} in ${workspace}`, "start one, or name its workspace with --workspace");
  if (wanted === undefined || wanted === "latest") return latest;
  const [found, another] = all.filter(({ id }) => id.startsWith(wanted) || id.endsWith(wanted));
  if (!found) refuse(`there is no ${noun} "${wanted}" in ${workspace}`, "`wavework runs` lists them");
  if (another) refuse(`"${wanted}" fits both ${found.id} and ${another.id}`, "give the whole id");
  return found;
}

export const findRun = (workspace: string, wanted?: string): Stored => findStored(workspace, "runs", wanted);
