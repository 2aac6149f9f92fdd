import { type Context, createContext, Script } from "node:vm";

const MATCH_LIMIT_MS = 3000;

let runner: { context: Context; script: Script } | undefined;

/**
 * Runs synchronous work, and returns nothing if the work had to be stopped. Only a script can be given a time limit,
 * and a pattern that backtracks would otherwise block every timer and signal.
 */
export function runWithin<T>(milliseconds: number, work: () => T): { result: T } | undefined {
  runner ??= { context: createContext({}), script: new Script("work()") };
  const { context, script } = runner;
  context.work = work;
  try {
    return { result: script.runInContext(context, { timeout: milliseconds }) };
  } catch (error) {
    if ((error as NodeJS.ErrnoException | undefined)?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    return undefined;
  } finally {
    context.work = undefined;
  }
}

/** Runs code that matches a user's or a model's pattern, and throws if the pattern backtracks without end. */
export function matchInTime<T>(work: () => T, milliseconds = MATCH_LIMIT_MS): T {
  const finished = runWithin(milliseconds, work);
  if (!finished) throw new Error("the pattern takes too long to match: simplify it, and avoid repeats within repeats");
  return finished.result;
}
