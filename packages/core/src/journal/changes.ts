import { allAttempts, labelOf } from "./attempts.ts";
import type { Attempt, RunState, UnitState } from "./state.ts";
import { isTakenBack, landedFiles, unlandedFiles } from "./trees.ts";

/** What became of a run's changes, as sorted paths. */
export interface Fates {
  landed: string[];
  waiting: string[];
  /** They landed, and are no longer in the workspace. */
  takenBack: string[];
  /** The tasks and items that changed files in their checkouts, and were never merged. */
  leftOut: string[];
}

export function fatesOf(state: RunState): Fates {
  const { trees, format1Changes } = state;
  if (!trees) {
    const inPlace = format1Changes && [...allAttempts(state)].flatMap(([, { changed = [] }]) => changed);
    return { landed: [...new Set(inPlace)].sort(), waiting: [], takenBack: [], leftOut: [] };
  }
  const reverted = new Set(trees.reverted);
  return {
    landed: landedFiles(trees)
      .filter((path) => !reverted.has(path))
      .sort(),
    waiting: unlandedFiles(trees).toSorted(),
    takenBack: [...reverted].sort(),
    leftOut: [...state.tasks.values()].flatMap(({ id, listed, units }) =>
      units.flatMap((unit, item) => {
        const { work, isMerged } = lastWorkOf(unit) ?? {};
        return work && !isMerged && work.from !== work.tree
          ? [labelOf({ task: id, item: listed ? item : undefined })]
          : [];
      }),
    ),
  };
}

/** The last of a unit's attempts that saved its checkout. */
const lastWorkOf = ({ steps }: UnitState): Attempt | undefined =>
  steps.flatMap(({ attempts }) => attempts).findLast(({ work }) => work);

/** The attempts whose changes add up to a unit's: those merged in earlier rounds, and its last, merged or not. */
export function changingAttemptsOf(unit: UnitState): Attempt[] {
  const last = lastWorkOf(unit);
  return unit.steps
    .flatMap(({ attempts }) => attempts)
    .filter((attempt) => (attempt.isMerged || attempt === last) && treePairOf(attempt));
}

/** Names the two trees between which an attempt's changes lie. Absent if it has made none. */
export const treePairOf = ({ work }: Attempt): string | undefined =>
  work && work.from !== work.tree ? `${work.from} ${work.tree}` : undefined;

/** `changes` in `--json`. */
export interface Changes {
  files: string[];
  /** There are changes, and all of them are in the workspace or on the branch. */
  landed: boolean;
  /** The branch that the run has made. */
  branch: string | null;
}

export function changesOf(state: RunState): Changes {
  const { landed, waiting } = fatesOf(state);
  return {
    files: [...new Set([...landed, ...waiting])].sort(),
    landed: landed.length > 0 && !waiting.length,
    branch:
      state.trees?.branch?.start && !state.trees.undone && !isTakenBack(state.trees) ? state.trees.branch.name : null,
  };
}
