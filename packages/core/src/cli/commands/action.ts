import { load } from "../../api/load.ts";
import { resumeRun, startRun, type Watching } from "../../api/start-run.ts";
import { refuse } from "../../diagnostics/diagnostic.ts";
import { realWorkspace } from "../../host/engine.ts";
import type { RunState } from "../../journal/state.ts";
import { stepInputs } from "../action/inputs.ts";
import { publishingRefusal, publishRun, setOutputs } from "../action/publish.ts";
import { mayHaveWriter, prepareSandbox } from "../action/sandbox.ts";
import { type RunSettings, takeSettings } from "../action/settings.ts";
import { unfinishedRun } from "../action/unfinished.ts";
import { inputsFrom } from "../flags.ts";
import { follow, printRunResult } from "../follow.ts";
import { say } from "../output.ts";
import { splitSaid } from "../shared-flags.ts";

/** The step of action.yml: `run` or `eval`, with its arguments from the environment and its results left for the job. */
export default async function action(): Promise<number> {
  const settings = await publishingRefusal(async () => takeSettings(process.env));
  if ("evalFlags" in settings) return (await import("../action/evaluate.ts")).evaluateInStep(settings);
  const state = await publishingRefusal(() => runOrResume(settings));
  const code = printRunResult(state, settings.flags);
  await publishRun(state, settings.flags.workspace);
  return code;
}

async function runOrResume(settings: RunSettings): Promise<RunState> {
  const { flags, said } = splitSaid(settings.flags);
  const program = await load(settings.spec, flags);
  const inputs = stepInputs(settings.inputs, program.inputs, await inputsFrom(flags));
  const earlier = settings.resume
    ? unfinishedRun(realWorkspace(flags.workspace), program, inputs, said?.message !== undefined)
    : undefined;
  if (!earlier && said) {
    refuse(
      "there is no run to approve, reject, answer or follow up",
      "restore .wavework/runs, and set `resume: true` with the same inputs",
    );
  }
  if (!earlier && settings.resume)
    say("There is no unfinished run of this spec with these inputs, so a new one starts.");
  if (settings.prepareSandbox && flags.sandbox !== false && mayHaveWriter(program)) prepareSandbox(process.env);

  return follow(flags, (hooks) => {
    const watch: Watching["watch"] = (event, state) => {
      // Set now, so that the step has these outputs even if the runner kills the process.
      if (event.type === "run_started" || event.type === "run_resumed") {
        setOutputs({ run: state.run, status: "interrupted" });
      }
      hooks.watch?.(event, state);
    };
    const options = { ...flags, ...hooks, watch };
    return earlier ? resumeRun(earlier, { ...options, said }) : startRun(program, { ...options, inputs });
  });
}
