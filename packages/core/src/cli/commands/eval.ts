import { readEvaluation } from "../../evaluation/stored.ts";
import { inputsFrom } from "../flags.ts";
import { type EvalFlags, followEvaluation, printEvaluation } from "../follow-evaluation.ts";

export default async function evaluate(specs: string[], flags: EvalFlags): Promise<number> {
  const { folder } = await followEvaluation(specs, flags, await inputsFrom(flags));
  return printEvaluation(readEvaluation(folder), flags);
}
