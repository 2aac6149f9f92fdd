import { load } from "../../api/load.ts";
import { startRun } from "../../api/start-run.ts";
import { inputsFrom, type RunFlags } from "../flags.ts";
import { follow, printRunResult } from "../follow.ts";
import { keepLoadingSteady } from "../steady-memory.ts";

export default async function run(spec: string, flags: RunFlags): Promise<number> {
  keepLoadingSteady(spec);
  const program = await load(spec, flags);
  const inputs = await inputsFrom(flags);
  const state = await follow(flags, (hooks) => startRun(program, { ...flags, ...hooks, inputs }));
  return printRunResult(state, flags);
}
