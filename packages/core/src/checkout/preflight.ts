// What would stop checkouts from working here, found before anything is spent.

import { refuse } from "../diagnostics/diagnostic.ts";
import { MEGABYTE } from "../files/disk.ts";
import { paced } from "../files/pace.ts";
import { blobSizes } from "../git/blobs.ts";
import { entriesOf } from "../git/trees.ts";
import { isMac } from "../sandbox/make-sandbox.ts";
import { roomAt } from "../workspace/full-disk.ts";
import { contentsOf, statIn } from "./disk-walk.ts";
import type { Reading } from "./read-workspace.ts";
import { deviceOf } from "./shelf.ts";
import type { Workshop } from "./workshop.ts";

/** What a spec will ask of its checkouts. */
export interface Demand {
  runsCommands: boolean;
  /** A program, such as an `acp` agent, needs a checkout with its own copy of the ignored files. */
  needsWhole: boolean;
  /** The most checkouts that are likely to be in use at once. */
  atOnce: number;
}

export async function checkRoom(workshop: Workshop, demand: Demand): Promise<void> {
  const { method, options, scratch } = workshop;
  const isFar = deviceOf(scratch.shelf) !== deviceOf(options.root);
  const eachHasCopy = demand.needsWhole || (demand.runsCommands && !method.overlay);
  const lacksPath = !method.bwrap && (demand.runsCommands || demand.needsWhole);
  if (!eachHasCopy && !lacksPath && !isFar) return;

  const reading = await workshop.readWorkspace();
  if (lacksPath && !options.setup) refuseVirtualEnvironment(options.root, reading);
  const sharedCopies = isFar && demand.runsCommands ? 1 : 0;
  const isCloned = isMac() && !isFar;
  const copies = eachHasCopy && !isCloned ? demand.atOnce : sharedCopies;
  const needed =
    demand.atOnce * (await bytesOfTree(workshop, reading)) +
    (copies && copies * (await bytesOutside(options.root, reading)));
  const room = roomAt(scratch.shelf);
  if (needed <= room) return;
  const megabytes = (bytes: number) => `${Math.ceil(bytes / MEGABYTE)} MB`;
  refuse(
    `the run's ${demand.atOnce} checkouts need copies of the workspace, about ${megabytes(needed)}, and ${scratch.shelf} has ${megabytes(room)} free`,
    "free some space, lower --concurrency, or set XDG_CACHE_HOME to a folder on a larger disk",
  );
}

function refuseVirtualEnvironment(root: string, { outside }: Reading): void {
  const environment = [...outside.roots.keys()].find((path) => statIn(root, `${path}/pyvenv.cfg`));
  if (!environment) return;
  refuse(
    `${environment} is a Python virtual environment, which works only at its own path, and here a checkout cannot be put at that path`,
    `give the spec a command that makes it again, such as setup: python3 -m venv --clear ${environment} && ${environment}/bin/pip install -e .`,
  );
}

async function bytesOfTree({ store }: Workshop, { tree }: Reading): Promise<number> {
  const ids = [...(await entriesOf(store, tree)).values()].flatMap((entry) => entry?.id ?? []);
  const sizes = await blobSizes(store, ids);
  return ids.reduce((sum, id) => sum + (sizes.get(id) ?? 0), 0);
}

async function bytesOutside(root: string, { outside }: Reading): Promise<number> {
  let bytes = 0;
  await paced((await contentsOf(root, outside.roots.keys(), { whole: true })).files, (path) => {
    bytes += statIn(root, path)?.size ?? 0;
  });
  return bytes;
}
