// Every command and flag. A command's own file, in commands/, is loaded only when the command is used.
import { readdirSync } from "node:fs";
import { Command, type CommandUnknownOpts, Option } from "commander";
import { refuse } from "../diagnostics/diagnostic.ts";
import {
  answerFlags,
  batchFlags,
  evalFlags,
  modelFlags,
  rowFlags,
  runFlags,
  wholeNumber,
  withFlags,
  workspaceFlag,
} from "./shared-flags.ts";

const EXAMPLES = `
Examples:
  wavework init                                  write a starter spec
  wavework run spec.yaml -i topic=tides          run it with an input
  git diff | wavework run review.yaml -f diff=-  read an input from standard input
  wavework run spec.yaml --replies replies.yaml  run it on scripted replies, with no model
  wavework plan spec.yaml --mermaid              draw its waves
  wavework resume                                go on with the latest run
  wavework fanout spec.yaml --items rows.csv     run it once for each row
  wavework eval a.yaml b.yaml --cases cases.csv  see which of two specs is better

Exit codes: 0 done, 1 failed, 2 bad spec, input or set-up, 3 stopped (resumable), 130 interrupted (resumable)`;

const TO_EVALUATE = "to score a spec on test cases, use `wavework eval SPEC --cases FILE`";

const QUEUE_WITH_PASSWORD = ["--queue <url>", "a batch's Redis, if it needs a password"] as const;

export function createCommandLine(): Command {
  const cli = new Command("wavework")
    .description("Run a team of LLM subagents from one YAML file.")
    .version(WAVEWORK_VERSION, "-v, --version")
    .addHelpText("after", EXAMPLES)
    .showHelpAfterError("(--help lists the commands and flags)")
    .exitOverride();
  // --help lists the commands in this order.
  addRunningCommands(cli);
  addReadingCommands(cli);
  addChangingCommands(cli);
  addBatchCommands(cli);
  addSetUpCommands(cli);
  return cli;
}

function addRunningCommands(cli: Command): void {
  const run = withFlags(inWorkspace(cli, "run <spec>", "run a spec"), runFlags).action(
    lazily(() => import("./commands/run.ts")),
  );
  refuseFlags(
    run,
    ["--approve <task>", "--reject <task>"],
    "a run stops at its approval: answer it then, with `wavework resume --approve ID` or `--reject ID`",
  );
  refuseFlags(
    run,
    ["--answer <task=text>", "--comment <text>", "--message <text>"],
    "that flag is for a run that has stopped or ended: give it to `wavework resume`",
  );
  refuseFlags(run, ["--items <file>"], "to run a spec once for each row, use `wavework fanout SPEC --items FILE`");
  refuseFlags(run, ["--cases <file>"], TO_EVALUATE);
  refuseFlags(run, ["--dry-run"], "to see what would run and what it may cost, use `wavework plan SPEC`");
  refuseFlags(
    run,
    ["--base-url <url>"],
    "give a server's address in the spec, as `providers: { NAME: { base_url: URL } }`",
  );

  cli
    .command("validate <specs...>")
    .description("report every mistake, with no key and no network")
    .action(lazily(() => import("./commands/validate.ts")));

  withFlags(inWorkspace(cli, "plan <spec>", "show the waves; for a goal, plan it and leave a run to resume"), runFlags)
    .addOption(new Option("--mermaid", "print the waves as a Mermaid graph").conflicts("json"))
    .option("--batch-api", "price the calls as one row of `fanout --batch-api`")
    .action(lazily(() => import("./commands/plan.ts")));

  const resume = inWorkspace(cli, "resume [run]", "go on with a run or batch, redoing only what failed or changed");
  withFlags(withFlags(resume, runFlags), answerFlags)
    .option("--wait", "follow a batch until it ends")
    .option("--limit <n>", "go only as far as this row of a batch", wholeNumber)
    .option("--queue <url>", "send a batch's rows to workers through this Redis")
    .option("--batch-api", "send a batch's remaining calls through the provider's batch service")
    .option("--no-batch-api", "collect what is with the batch service, and make the remaining calls live")
    .action(lazily(() => import("./commands/resume.ts")));
}

function addReadingCommands(cli: Command): void {
  inWorkspace(cli, "runs", "list the runs and batches")
    .option("--json", "print them as JSON")
    .action(lazily(() => import("./commands/runs.ts")));

  inWorkspace(cli, "show [run] [task]", "show a run, one of its tasks, a batch, or one of its rows")
    .option("--diff", "print what the run, the task or an evaluation's row changed, as a git patch")
    .option(...QUEUE_WITH_PASSWORD)
    .option("--json", "print the whole result as JSON")
    .action(lazily(() => import("./commands/show.ts")));

  inWorkspace(cli, "freeze [run]", "print the plan that a run ended with as a static spec")
    .option("-o, --output <file>", "write it to a file")
    .action(lazily(() => import("./commands/freeze.ts")));

  inWorkspace(cli, "report [run]", "write a run's or a batch's report as one HTML file")
    .option("-o, --output <file>", "where to write it")
    .option("--watch", "serve it on loopback and follow the run")
    .action(lazily(() => import("./commands/report.ts")));
}

function addChangingCommands(cli: Command): void {
  inWorkspace(cli, "apply [run]", "land the changes of a run that didn't land them").action(
    lazily(() => import("./commands/apply.ts")),
  );

  inWorkspace(cli, "undo [run]", "take back all that a run landed and saved, keeping later edits").action(
    lazily(() => import("./commands/undo.ts")),
  );

  inWorkspace(cli, "prune", "free finished runs, and the checkouts of killed ones")
    .option("--older-than <duration>", "keep the runs that are newer than this", "30d")
    .option("--unlanded", "also free runs whose work is unfinished or has not landed")
    .action(lazily(() => import("./commands/prune.ts")));
}

function addBatchCommands(cli: Command): void {
  const fanout = inWorkspace(
    cli,
    "fanout <spec>",
    "run a spec once for each row of a file, in the background",
  ).requiredOption("--items <file>", "the rows: XLSX, CSV, JSONL, JSON or plain text");
  withFlags(withFlags(fanout, rowFlags), batchFlags)
    .option("--wait", "follow the batch until it ends")
    .option("--queue <url>", "send the rows to workers through Redis")
    .option("--batch-api", "send model calls through OpenAI's or Anthropic's batch service: half price, up to a day")
    .action(lazily(() => import("./commands/fanout.ts")));

  refuseFlags(fanout, ["--record <file>"], "--record takes the replies of one run: record a row with `wavework run`");
  refuseFlags(fanout, ["--cases <file>"], TO_EVALUATE);

  const evaluate = inWorkspace(
    cli,
    "eval <specs...>",
    "score specs and tiers on test cases, and find the cheapest that will do",
  );
  withFlags(evaluate, evalFlags).action(lazily(() => import("./commands/eval.ts")));
  refuseFlags(evaluate, ["--items <file>"], "an evaluation takes its rows as --cases FILE");

  inWorkspace(cli, "results [batch]", "print a batch's results in input order")
    .option(...QUEUE_WITH_PASSWORD)
    .addOption(
      new Option("--format <format>", "the format to print; jsonl by default").choices(["jsonl", "csv"] as const),
    )
    .addOption(new Option("--status <status>", "only such rows").choices(["done", "failed", "pending"] as const))
    .option("--flatten", "give each field of the output a column")
    .option("-o, --output <file>", "write them to a .csv, .jsonl or .xlsx file")
    .action(lazily(() => import("./commands/results.ts")));

  inWorkspace(cli, "cancel [batch]", "stop a batch, keeping its results")
    .option(...QUEUE_WITH_PASSWORD)
    .action(lazily(() => import("./commands/cancel.ts")));

  cli.command("batch-process", { hidden: true }).action(lazily(() => import("./commands/batch-process.ts")));

  inWorkspace(cli, "worker", "run the rows of batches from a queue")
    .requiredOption("--queue <url>", "the Redis server")
    .option("--concurrency <n>", "subagents at work at once", wholeNumber)
    .option("--allow-commands", "run the commands of the specs that arrive")
    .option("--allow-files", "let those specs read files in the workspace")
    .action(lazily(() => import("./commands/worker.ts")));
}

function addSetUpCommands(cli: Command): void {
  inWorkspace(cli, "init [template]", "write a starter spec, or with `plugin` a starter plugin")
    .addHelpText("after", templatesHelp)
    .action(lazily(() => import("./commands/init.ts")));

  cli
    .command("schema")
    .description("print the spec's JSON Schema, for editors")
    .action(lazily(() => import("./commands/schema.ts")));

  withFlags(inWorkspace(cli, "doctor [spec]", "check keys, servers, models and the sandbox"), modelFlags).action(
    lazily(() => import("./commands/doctor.ts")),
  );

  cli.command("action", { hidden: true }).action(lazily(() => import("./commands/action.ts")));
}

/** Adds a command that takes `--workspace`. */
const inWorkspace = <Usage extends string>(cli: Command, usage: Usage, description: string) =>
  withFlags(cli.command(usage).description(description), workspaceFlag);

/**
 * An action that loads a command's file and runs its default export, which returns the exit code.
 * The compiler checks that function's parameters against the arguments and flags that the command declares.
 */
function lazily<Args extends unknown[]>(load: () => Promise<{ default: (...args: Args) => Promise<number> }>) {
  return async (...args: Args): Promise<void> => {
    const { catchStrayOutput } = await import("./stray-output.ts");
    catchStrayOutput();
    const { default: command } = await load();
    process.exitCode = await command(...args);
  };
}

/** Refuses flags that belong to another command, with advice on what to do instead. */
function refuseFlags(command: CommandUnknownOpts, flags: string[], advice: string): void {
  for (const flag of flags) command.addOption(new Option(flag).hideHelp().argParser(() => refuse(advice)));
}

/** The build puts the templates beside the bundle. */
const templatesHelp = () =>
  `\nTemplates: ${readdirSync(new URL("templates", import.meta.url)).join(", ")}. The default is tasks.`;
