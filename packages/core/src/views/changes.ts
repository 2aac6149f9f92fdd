// What happened to a run's changes, and the command to type next. Every view says it in these words.

import { callsForInstall } from "../git/lock-files.ts";
import { fatesOf } from "../journal/changes.ts";
import type { RunState } from "../journal/state.ts";
import { allIgnoredIn } from "../journal/trees.ts";
import { counted, listed } from "./format.ts";
import { shellWord } from "./shell-word.ts";

export interface ChangeLine {
  text: string;
  /** The words of a command, after `wavework`. */
  command?: string[];
}

export function changeLines(state: RunState): ChangeLine[] {
  const { run, status } = state;
  const { landed, waiting, takenBack, leftOut } = fatesOf(state);
  const ignored = state.trees ? allIgnoredIn(state.trees) : new Set<string>();
  const sourceFirst = (paths: string[]) => paths.toSorted((a, b) => Number(ignored.has(a)) - Number(ignored.has(b)));
  const files = (paths: string[]) => `${counted(paths.length, "file")}: ${listed(sourceFirst(paths), 5)}`;
  const isOver = status !== "running";
  const lines: ChangeLine[] = [];
  const onBranch = state.trees?.branch && `on the branch ${state.trees.branch.name}`;
  if (landed.length) lines.push({ text: `${onBranch ? `Committed ${onBranch}:` : "Changed"} ${files(landed)}` });
  if (onBranch && status === "done" && !landed.length && !waiting.length && !takenBack.length)
    lines.push({
      text: state.trees?.branch?.start
        ? `Only your own commands have committed ${onBranch}.`
        : "Nothing was changed, so no branch was made.",
    });
  if (waiting.length)
    lines.push({ text: `Waiting to land, and not ${onBranch ?? "in the workspace"}: ${files(waiting)}` });
  if (landed.length || waiting.length) lines.push({ text: "See the changes:", command: ["show", run, "--diff"] });
  const saved = [...new Set(state.saves.map(({ path }) => path))];
  if (saved.length) lines.push({ text: `Saved ${files(saved)}` });
  const canUndo = landed.length > 0 || state.saves.some(({ before, after }) => before !== after);
  if (canUndo && isOver) lines.push({ text: "Take them back:", command: ["undo", run] });
  if (waiting.length && isOver && !state.trees?.blockedBy)
    lines.push({ text: "Land them as they are:", command: ["apply", run] });

  const locks = landed.filter(callsForInstall);
  if (locks.length)
    lines.push({
      text: `${listed(locks, 3)} changed, and what the run installed has not landed: install the dependencies.`,
    });
  if (takenBack.length)
    lines.push({ text: `Taken back: ${files(takenBack)}. Land them again:`, command: ["apply", run] });
  const [first] = leftOut;
  if (first && isOver)
    lines.push({
      text: `Left out: the changes of ${listed(leftOut, 5)}. See them:`,
      command: ["show", run, first, "--diff"],
    });
  return lines;
}

/** For a view that has no colours and no `--workspace`. */
export const plainLine = ({ text, command }: ChangeLine): string =>
  command ? `${text} ${["wavework", ...command].map(shellWord).join(" ")}` : text;

export const plainChangeLines = (state: RunState): string[] => changeLines(state).map(plainLine);
