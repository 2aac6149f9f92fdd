// Keeps a redacted patch in the run's folder, for reports. Only the run knows all its secrets, so only it can make one.
import type { Checkouts } from "../checkout/checkouts.ts";
import { describeRun, stretchesOf } from "../checkout/diff.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { changesBetween, keepBothSides, pathsOf } from "../git/trees.ts";
import { digest } from "../journal/digest.ts";
import type { Journal } from "../journal/journal.ts";
import type { EventOf } from "../journal/state.ts";
import { storeRedactedPatch } from "../workspace/stored-patch.ts";
import { keepTaskDiffs } from "./keep-task-diffs.ts";

const DELAY_MS = 2000;

export type SessionEnd = Pick<EventOf<"run_ended">, "changes" | "unlanded">;

export function keepDiff(
  { store, tree }: Checkouts,
  journal: Journal,
  folder: string,
  redact: (text: string) => string,
) {
  let timer: NodeJS.Timeout | undefined;
  let storing: Promise<SessionEnd> = Promise.resolve({});

  async function storeNow(): Promise<SessionEnd> {
    if (!journal.state.trees) return {};
    const trees = await tree.current();
    const from = trees.applied ?? trees.base;
    await keepBothSides(store, from, trees.tree);
    const all = await Promise.all(stretchesOf(trees).map((stretch) => changesBetween(store, ...stretch)));
    const changes = new Map(all.flat().map((change) => [change.path, digest(change)]));
    const unlanded = pathsOf(await changesBetween(store, from, trees.tree));
    storeRedactedPatch(folder, (await describeRun(store, trees)).map(({ patch }) => redact(patch)).join(""));
    await keepTaskDiffs(store, journal.state, folder, redact);
    return { changes: [...changes], unlanded };
  }

  function finish(): Promise<SessionEnd> {
    clearTimeout(timer);
    storing = storing.then(storeNow).catch((error) => {
      journal.emit({ type: "notice", text: `the run's diff could not be stored for its report: ${messageOf(error)}` });
      return {};
    });
    return storing;
  }

  return {
    finish,
    storeDiffSoon() {
      timer ??= setTimeout(() => finish().then(() => (timer = undefined)), DELAY_MS).unref();
    },
  };
}
