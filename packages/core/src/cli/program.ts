import { readdirSync } from "node:fs";
import { Command, InvalidArgumentError, Option } from "commander";
import { refuse } from "../diagnostics/diagnostic.ts";

const EXAMPLES = `
Examples:
  wavework init                                  write a starter spec
  wavework run spec.yaml -i topic=tides          run it with an input
  git diff | wavework run review.yaml -f diff=-  read an input from standard input
  wavework run spec.yaml --replies replies.yaml  run it on scripted replies, with no model
  wavework plan spec.yaml --mermaid              draw its waves
  wavework resume                                go on with the latest run
  wavework fanout spec.yaml --items rows.csv     run it once for each row

Exit codes: 0 done, 1 failed, 2 bad spec, input or set-up, 3 stopped (resumable), 130 interrupted (resumable)`;

const QUEUE_AGAIN = ["--queue <url>", "a batch's Redis, if it needs a password"] as const;

const collect = (value: string, before: string[] = []) => [...before, value];

function positive(text: string): number {
  const value = Number(text.replace(/^\$/, "").replaceAll("_", ""));
  if (!(value > 0 && Number.isFinite(value))) throw new InvalidArgumentError("It must be a number above 0.");
  return value;
}

function count(text: string): number {
  const value = positive(text);
  if (!Number.isInteger(value)) throw new InvalidArgumentError("It must be a whole number.");
  return value;
}

/** The flags that a resumed run takes too. */
const withEngineFlags = (command: Command) =>
  command
    .option("--provider <name>", "use this provider for every tier")
    .option("--model <id>", "use this model for every tier")
    .option("--replies <file>", "answer every model call from a file of scripted replies")
    .option("--record <file>", "write the model's replies to such a file")
    .addOption(new Option("--schedule <schedule>", "how tasks start").choices(["waves", "eager"]))
    .option("--concurrency <n>", "subagents at work at once", count)
    .option("--tokens <n>", "a hard cap on tokens", count)
    .option("--cost-usd <usd>", "a hard cap on cost", positive)
    .option("--fail-fast", "start nothing new after a failure")
    .option("--no-sandbox", "run commands outside the sandbox, even those that a model wrote")
    .option("--json", "print the whole result as JSON")
    .option("-q, --quiet", "print no progress");

export const withRunFlags = (command: Command) =>
  withEngineFlags(
    command
      .option("-i, --input <name=value>", "set an input", collect)
      .option("-f, --file <name=file>", "set an input from a file, or from standard input with -", collect),
  );

export const withAnswerFlags = (command: Command) =>
  command
    .option("--approve <task>", "say yes to an approval", collect)
    .option("--reject <task>", "say no to an approval", collect);

export const withWorkspace = (command: Command) =>
  command.option("--workspace <dir>", "where tools and commands work, and runs are stored", ".");

/** Flags that belong to another command, and are refused with what to do instead. */
function misplaced(command: Command, flags: string[], advice: string): void {
  for (const each of flags) command.addOption(new Option(each).hideHelp().argParser(() => refuse(advice)));
}

/** The build puts the templates beside the bundle. */
const templatesHelp = () =>
  `\nTemplates: ${readdirSync(new URL("templates", import.meta.url)).join(", ")}. The default is tasks.`;

/** Every command and flag. `dispatch` gets a command's name, then its arguments and its flags. */
export function createProgram(dispatch: (name: string, args: unknown[]) => Promise<void>): Command {
  const program = new Command("wavework")
    .description("Run a team of LLM subagents from one YAML file.")
    .version(WAVEWORK_VERSION, "-v, --version")
    .addHelpText("after", EXAMPLES)
    .showHelpAfterError("(--help lists the commands and flags)")
    .exitOverride();

  const bare = (usage: string, description: string) =>
    program
      .command(usage)
      .description(description)
      .action((...args) => dispatch(args.at(-1).name(), args.slice(0, -1)));
  const command = (usage: string, description: string) => withWorkspace(bare(usage, description));

  const run = withRunFlags(command("run <spec>", "run a spec"));
  misplaced(
    run,
    ["--approve <task>", "--reject <task>"],
    "a run stops at its approval: answer it then, with `wavework resume --approve ID` or `--reject ID`",
  );
  misplaced(run, ["--items <file>"], "to run a spec once for each row, use `wavework fanout SPEC --items FILE`");
  bare("validate <specs...>", "report every mistake, with no key and no network");
  withRunFlags(command("plan <spec>", "show the waves; for a goal, plan it and leave a run to resume")).addOption(
    new Option("--mermaid", "print the waves as a Mermaid graph").conflicts("json"),
  );
  const resume = withAnswerFlags(
    withEngineFlags(command("resume [run]", "go on with a run or batch, redoing only what failed or changed")),
  )
    .option("--wait", "follow a batch until it ends")
    .option("--queue <url>", "send a batch's rows to workers through this Redis");
  misplaced(
    resume,
    ["-i, --input <name=value>", "-f, --file <name=file>"],
    "a resumed run keeps its inputs: for others, start afresh with `wavework run SPEC -i NAME=VALUE`",
  );
  command("runs", "list the runs and batches").option("--json", "print them as JSON");
  command("show [run] [task]", "show a run, one of its tasks, or a batch")
    .option("--diff", "print what the run changed, as a git patch")
    .option(...QUEUE_AGAIN)
    .option("--json", "print the whole result as JSON");
  command("freeze [run]", "print the plan that a run ended with as a static spec").option(
    "-o, --output <file>",
    "write it to a file",
  );
  command("report [run]", "write a run's report as one HTML file")
    .option("-o, --output <file>", "where to write it")
    .option("--watch", "serve it on loopback and follow the run");
  withRunFlags(command("fanout <spec>", "run a spec once for each row of a file, in the background"))
    .requiredOption("--items <file>", "the rows: JSONL, JSON, CSV or plain text")
    .option("--wait", "follow the batch until it ends")
    .option("--queue <url>", "send the rows to workers through Redis");
  command("results [batch]", "print a batch's results in input order")
    .option(...QUEUE_AGAIN)
    .addOption(new Option("--format <format>", "their format").choices(["jsonl", "csv"]).default("jsonl"));
  command("cancel [batch]", "stop a batch, keeping its results").option(...QUEUE_AGAIN);
  program.command("batch-process", { hidden: true }).action(() => dispatch("batch-process", []));
  command("worker", "run the rows of batches from a queue")
    .requiredOption("--queue <url>", "the Redis server")
    .option("--concurrency <n>", "subagents at work at once", count)
    .option("--allow-commands", "run the commands of the specs that arrive")
    .option("--allow-files", "let those specs read files in the workspace");
  command("init [template]", "write a starter spec, or with `plugin` a starter plugin").addHelpText(
    "after",
    templatesHelp,
  );
  bare("schema", "print the spec's JSON Schema, for editors");
  command("doctor [spec]", "check keys, servers, models and the sandbox")
    .option("--provider <name>", "use this provider for every tier")
    .option("--model <id>", "use this model for every tier");
  program.command("action", { hidden: true }).action(() => dispatch("action", []));
  return program;
}
