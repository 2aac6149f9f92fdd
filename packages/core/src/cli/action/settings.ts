import { Command, CommanderError, type OptionValues } from "commander";
import { split } from "shlex";
import { refuse } from "../../diagnostics/diagnostic.ts";
import type { Said } from "../../run/replies.ts";
import type { RunFlags } from "../flags.ts";
import type { EvalFlags } from "../follow-evaluation.ts";
import { answerFlags, evalFlags, runFlags, withFlags, workspaceFlag } from "../shared-flags.ts";

interface Common {
  spec: string;
  /** YAML text. */
  inputs: string;
  resume: boolean;
  prepareSandbox: boolean;
}

/** The step's `with`. */
export type RunSettings = Common & { flags: RunFlags & Said & { workspace: string } };
export type EvalSettings = Common & { evalFlags: EvalFlags & { workspace: string } };

/** Takes the settings out of the environment, so that no program that the run starts inherits them. */
export function takeSettings(env: NodeJS.ProcessEnv): RunSettings | EvalSettings {
  const take = (name: string) => {
    const variable = `WAVEWORK_ACTION_${name.toUpperCase().replace("-", "_")}`;
    const value = env[variable] ?? "";
    delete env[variable];
    return value;
  };
  const choose = (name: string, choices: string[]) => {
    const value = take(name).trim().toLowerCase() || (choices[0] ?? "");
    if (!choices.includes(value)) refuse(`the step's \`${name}\` is "${value}"`, `use one of: ${choices.join(", ")}`);
    return value;
  };
  const spec = take("spec").trim();
  if (!spec) refuse("the step names no spec", "add `spec: PATH` under its `with`");
  const prepare = choose("prepare-sandbox", ["auto", "true", "false"]);
  const common = {
    spec,
    inputs: take("inputs"),
    resume: choose("resume", ["false", "true"]) === "true",
    prepareSandbox: prepare === "auto" ? env.RUNNER_ENVIRONMENT === "github-hosted" : prepare === "true",
  };
  const [cases, words] = [take("cases").trim(), wordsOf(take("args"))];
  const command = withFlags(new Command(), workspaceFlag);
  if (cases)
    return { ...common, evalFlags: flagsIn([`--cases=${cases}`, ...words], withFlags(command, evalFlags), "eval") };
  return { ...common, flags: flagsIn(words, withFlags(withFlags(command, runFlags), answerFlags), "run") };
}

function flagsIn<Flags extends OptionValues>(words: string[], command: Command<[], Flags>, name: string): Flags {
  command
    .helpOption(false)
    .allowExcessArguments()
    .exitOverride()
    .configureOutput({ writeErr() {} });
  try {
    command.parse(words, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    refuse(
      `in the step's \`args\`: ${error.message.replace(/^error: /, "")}`,
      `it takes the flags of \`wavework ${name}\``,
    );
  }
  const [stray] = command.args;
  if (stray !== undefined) {
    refuse(`in the step's \`args\`: "${stray}" belongs to no flag`, "put a value that has spaces in quotes");
  }
  return command.opts();
}

function wordsOf(args: string): string[] {
  try {
    return split(args);
  } catch {
    return refuse("the step's `args` ends inside quotes or after a backslash", "close the quote, or escape it with \\");
  }
}
