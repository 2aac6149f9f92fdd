// The flags that several commands take, and the Action too. Each group is held in a command that is never run.

import { Command, InvalidArgumentError, Option, type OptionValues } from "commander";
import { refuse } from "../diagnostics/diagnostic.ts";
import type { Said } from "../run/replies.ts";

export const collect = (value: string, before: string[] = []) => [...before, value];

function positiveNumber(text: string): number {
  const value = Number(text.replace(/^\$/, "").replaceAll("_", ""));
  if (!(value > 0 && Number.isFinite(value))) throw new InvalidArgumentError("It must be a number above 0.");
  return value;
}

export function wholeNumber(text: string): number {
  const value = positiveNumber(text);
  if (!Number.isInteger(value)) throw new InvalidArgumentError("It must be a whole number.");
  return value;
}

/**
 * Adds a group's flags to a command. Keep the return type explicit: the one that tsc infers for a generic chain of
 * `option` calls is so large that the build runs out of memory writing its declaration.
 */
export function withFlags<Args extends unknown[], Own extends OptionValues, Shared extends OptionValues>(
  command: Command<Args, Own>,
  group: Command<[], Shared>,
): Command<Args, Own & Shared> {
  for (const option of group.options) command.addOption(option);
  return command as Command<Args, Own & Shared>;
}

export const modelFlags = new Command()
  .option("--provider <name>", "use this provider for every tier")
  .option("--model <id>", "use this model for every tier");

/** The flags of every command that calls models. */
const callFlags = withFlags(new Command(), modelFlags)
  .option("-i, --input <name=value>", "set an input", collect)
  .option("-f, --file <name=file>", "set an input from a file, or from standard input with -", collect)
  .option("--replies <file>", "answer every model call from a file of scripted replies")
  .addOption(new Option("--schedule <schedule>", "how tasks start").choices(["waves", "eager"] as const))
  .option("--concurrency <n>", "subagents at work at once", wholeNumber)
  .option("--tokens <n>", "a hard cap on tokens", wholeNumber)
  .option("--cost-usd <usd>", "a hard cap on cost", positiveNumber)
  .option("--reuse", "store replies, and answer from those that earlier runs stored")
  .option("--no-reuse", "ask the model afresh, though the spec says reuse")
  .option("--no-sandbox", "run commands outside the sandbox, even those that a model wrote")
  .option("--json", "print the whole result as JSON")
  .option("-q, --quiet", "print no progress");

export const batchFlags = withFlags(new Command(), callFlags)
  .option("--tier <name>", "use this tier, or a ladder such as fast,powerful, for every task")
  .option("--fail-fast", "start nothing new after a failure");

export const runFlags = withFlags(new Command(), batchFlags)
  .option("--record <file>", "write the model's replies to a file that --replies takes")
  .option("--branch <name>", "land the changes as commits on a new git branch");

export const rowFlags = new Command()
  .option("--sheet <name>", "the sheet to read, if the workbook has several")
  .option("--map <input=column>", "fill an input from a column of another name", collect)
  .option("--limit <n>", "run only the first rows; resume runs the rest", wholeNumber);

/** `0.9`, `90%` and `90` are the same. */
function share(text: string): number {
  const value = Number(text.replace(/%$/, "").trim() || Number.NaN);
  if (!(value >= 0 && value <= 100)) throw new InvalidArgumentError("It must be a share, such as 0.9 or 90%.");
  return text.endsWith("%") || value > 1 ? value / 100 : value;
}

/** `0.02`, `2%` and `2` are the same. */
function points(text: string): number {
  const value = Number(text);
  if (value >= 0.5 && value < 1)
    throw new InvalidArgumentError(`It could be a share or points: write ${text}% or ${Math.round(value * 100)}%.`);
  return share(value === 1 ? "1%" : text);
}

/** By default the last would win, with no word of the others. */
function onlyOnce(text: string, before?: string): string {
  if (before !== undefined) throw new InvalidArgumentError("This flag can be given only once.");
  return text;
}

const ownEvalFlags = new Command()
  .requiredOption("--cases <file>", "the cases: XLSX, CSV, JSONL, JSON or plain text", onlyOnce)
  .option(
    "--tier <name>",
    "a tier, or a ladder such as fast,powerful, to run each spec on; give it again for more",
    collect,
  )
  .option("--repeat <n>", "run each case this many times", wholeNumber)
  .option("--min-pass <share>", "exit 1 if a variant passes less than this, such as 0.9", share)
  .option(
    "--baseline <eval>",
    "exit 1 if a variant is worse than in this earlier evaluation, or in the latest",
    onlyOnce,
  )
  .option("--margin <points>", "how far a recommendation may fall short of the best tier (default: 2)", points);

export const evalFlags = withFlags(withFlags(withFlags(new Command(), ownEvalFlags), rowFlags), callFlags);

/** By default the last would win, and the person's other words would be lost. */
function allInOne(text: string, before?: string): string {
  if (before === undefined) return text;
  return refuse("--comment and --message are each given once", "put it all in one, or resume once for each");
}

export const answerFlags = new Command()
  .option("--approve <task>", "say yes to an approval", collect)
  .option("--reject <task>", "say no to an approval", collect)
  .option("--comment <text>", "the reason for that no, which goes to the task under redo", allInOne)
  .option("--answer <task=text>", "answer a question", collect)
  .option("--message <text>", "follow the run up, even if it is done", allInOne);

/** Takes what a person says out of the flags. `said` is absent if they say nothing. */
export function splitSaid<Flags extends Said>({ approve, reject, comment, answer, message, ...flags }: Flags) {
  const said = { approve, reject, comment, answer, message };
  return { flags, said: Object.values(said).some((value) => value !== undefined) ? said : undefined };
}

export const workspaceFlag = new Command().option(
  "--workspace <dir>",
  "where tools and commands work, and runs are stored",
  ".",
);
