import { type Diagnostic, Refusal } from "../diagnostics/diagnostic.ts";
import type { IsWriter } from "../graph/after-writer.ts";
import type { Program } from "../graph/program.ts";
import { surelyWrites } from "../graph/traits.ts";
import { programsIn } from "../host/needs.ts";
import { misplacedWriters, refuseAny, unsandboxedInLoops } from "../host/preflight.ts";
import { checkSpecArguments } from "./check-arguments.ts";
import { load } from "./load.ts";
import type { RunOptions, SpecObject, ValidateOptions } from "./options.ts";

/** Loads a spec, and refuses what a run's preflight would, as far as that can be told with no key and no MCP server. */
export async function loadChecked(spec: string | SpecObject, options: RunOptions): Promise<Program> {
  const program = await load(spec, options);
  const isWriter: IsWriter = ({ registry }, specialist) => surelyWrites(registry, specialist);
  refuseAny(programsIn(program).flatMap((each) => [...misplacedWriters(each, isWriter), ...unsandboxedInLoops(each)]));
  const { env = process.env, costUsd, replies } = options;
  if (program.limits.cost_usd === undefined || replies !== undefined) return program;
  const { unpricedUnderCap } = await import("../host/known-prices.ts");
  const diagnostics = await unpricedUnderCap(program, env, costUsd !== undefined);
  if (diagnostics.length > 0) throw new Refusal(diagnostics);
  return program;
}

/** Returns a spec's mistakes; or, if it has none, its notices. */
export async function examine(
  spec: string | SpecObject,
  options: ValidateOptions = {},
): Promise<{ diagnostics: Diagnostic[]; notices: string[] }> {
  try {
    const { notices } = await loadChecked(spec, options);
    return { diagnostics: [], notices };
  } catch (error) {
    if (error instanceof Refusal) return { diagnostics: error.diagnostics, notices: [] };
    throw error;
  }
}

/**
 * Returns every mistake in a spec file: none if it is valid. It needs no key and no network.
 * @throws Refusal for a wrong argument.
 */
export async function validate(spec: string | SpecObject, options: ValidateOptions = {}): Promise<Diagnostic[]> {
  checkSpecArguments("validate", spec, options);
  return (await examine(spec, options)).diagnostics;
}
