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

/** The flags that a resumed run takes too. */
export const engineFlags = withFlags(new Command(), modelFlags)
  .option("--tier <name>", "use this tier, or a ladder such as fast,powerful, for every task")
  .option("--replies <file>", "answer every model call from a file of scripted replies")
  .option("--record <file>", "write the model's replies to such a file")
  .addOption(new Option("--schedule <schedule>", "how tasks start").choices(["waves", "eager"] as const))
  .option("--concurrency <n>", "subagents at work at once", wholeNumber)
  .option("--tokens <n>", "a hard cap on tokens", wholeNumber)
  .option("--cost-usd <usd>", "a hard cap on cost", positiveNumber)
  .option("--branch <name>", "land the changes as commits on a new git branch")
  .option("--reuse", "answer model calls from earlier runs that made the same request")
  .option("--no-reuse", "ask the model afresh, though the spec says reuse")
  .option("--fail-fast", "start nothing new after a failure")
  .option("--no-sandbox", "run commands outside the sandbox, even those that a model wrote")
  .option("--json", "print the whole result as JSON")
  .option("-q, --quiet", "print no progress");

const inputFlags = new Command()
  .option("-i, --input <name=value>", "set an input", collect)
  .option("-f, --file <name=file>", "set an input from a file, or from standard input with -", collect);

export const runFlags = withFlags(inputFlags, engineFlags);

/** By default the last would win, and the person's other words would be lost. */
function once(text: string, before?: string): string {
  if (before === undefined) return text;
  return refuse("--comment and --message are each given once", "put it all in one, or resume once for each");
}

export const answerFlags = new Command()
  .option("--approve <task>", "say yes to an approval", collect)
  .option("--reject <task>", "say no to an approval", collect)
  .option("--comment <text>", "the reason for that no, which goes to the task under redo", once)
  .option("--answer <task=text>", "answer a question", collect)
  .option("--message <text>", "follow the run up, even if it is done", once);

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
