import { type Diagnostic, Refusal } from "../diagnostics/diagnostic.ts";
import type { Program } from "../graph/program.ts";
import { load } from "./load.ts";
import type { RunOptions, ValidateOptions } from "./options.ts";

/** Loads a spec, and refuses a cost cap on an unknown price as a run with these options would, but with no key. */
export async function loadPriced(spec: string, options: RunOptions): Promise<Program> {
  const program = await load(spec, options);
  const { env = process.env, costUsd, replies } = options;
  if (program.limits.cost_usd === undefined || replies !== undefined) return program;
  const { unpricedUnderCap } = await import("../run/known-prices.ts");
  const diagnostics = await unpricedUnderCap(program, env, costUsd !== undefined);
  if (diagnostics.length > 0) throw new Refusal(diagnostics);
  return program;
}

/** Gives every mistake in a spec file: none if it is valid. It needs no key and no network. */
export async function validate(spec: string, options: ValidateOptions = {}): Promise<Diagnostic[]> {
  try {
    await loadPriced(spec, options);
    return [];
  } catch (error) {
    if (error instanceof Refusal) return error.diagnostics;
    throw error;
  }
}
