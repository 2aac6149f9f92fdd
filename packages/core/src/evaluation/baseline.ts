// An earlier evaluation's scores, in the order of this one's cases.

import { writeFileSync } from "node:fs";
import { refuse } from "../diagnostics/diagnostic.ts";
import { filesOf, type Manifest, readManifest, storedRecords } from "../fanout/format.ts";
import { looseName } from "../fanout/rows/inputs.ts";
import { readBatch } from "../fanout/state.ts";
import { asText } from "../graph/render.ts";
import { digest } from "../journal/digest.ts";
import { findStored, listStored, type Stored } from "../journal/store.ts";
import { readEvaluation, readTrials } from "./stored.ts";

const isEvaluation = ({ folder }: Stored): boolean => readManifest(folder).evaluation !== undefined;

/** If a regression counted, running the same command again would compare it with itself, and pass. */
function canBeLatest({ folder }: Stored): boolean {
  if (readBatch(folder).status !== "done") return false;
  return !readEvaluation(folder).findings.shortfalls.some(({ kind }) => kind === "worse_than_baseline");
}

export function findBaseline(root: string, wanted: string): Stored {
  if (wanted === "latest") {
    return (
      listStored(root, "batches").findLast((stored) => isEvaluation(stored) && canBeLatest(stored)) ??
      refuse("there is no finished evaluation to be the baseline", "run one without --baseline, or give an id")
    );
  }
  const found = findStored(root, "batches", wanted);
  if (!isEvaluation(found))
    refuse(
      `--baseline takes an evaluation, and ${found.id} is a plain batch`,
      "run `wavework eval` on the spec as it was, and give that id",
    );
  return found;
}

/** Copies the scores into the new evaluation's folder. Returns what the user should know of the comparison. */
export function keepBaseline(baseline: Stored, folder: string): string[] {
  const { state, trials } = readTrials(baseline.folder);
  const manifest = readManifest(folder);
  const theirColumns = state.manifest.columns.map(looseName);
  const common = manifest.columns.map(looseName).filter((name) => theirColumns.includes(name));

  // Cases that are alike pair off in order.
  const places = new Map<string, number[]>();
  for (const [place, key] of [...keysOf(baseline.folder, state.manifest, common).entries()].reverse()) {
    const alike = places.get(key) ?? [];
    alike.push(place);
    places.set(key, alike);
  }
  const order = keysOf(folder, manifest, common).map(
    (key) => (common.length ? places.get(key)?.pop() : undefined) ?? -1,
  );
  const aligned = trials.map((variant) => ({ ...variant, cases: order.map((place) => variant.cases[place] ?? []) }));

  const compared = order.filter((_, index) => aligned.some(({ cases }) => cases[index]?.length)).length;
  if (!compared)
    refuse(`the baseline ${baseline.id} has scored none of these cases`, "name an evaluation of the same cases");
  writeFileSync(filesOf(folder).baseline, JSON.stringify(aligned), { mode: 0o600, flush: true });
  const notices = [
    compared < order.length &&
      `only ${compared} of the ${order.length} cases are in the baseline, and can be compared with it`,
    state.manifest.evaluation?.scoring !== manifest.evaluation?.scoring && "the baseline was scored by another expect",
  ];
  return notices.filter((notice) => notice !== false);
}

/** A case is known by its values, since rows get added and sorted. */
function keysOf(folder: string, manifest: Manifest, names: string[]): string[] {
  return Array.from(storedRecords(folder, manifest), ({ columns }) => {
    const values = new Map(Object.entries(columns).map(([name, value]) => [looseName(name), asText(value)]));
    return digest(names.map((name) => values.get(name)?.replaceAll("\r\n", "\n")));
  });
}
