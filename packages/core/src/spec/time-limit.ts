import { type Context, createContext, Script } from "node:vm";
import { codeOf } from "../diagnostics/diagnostic.ts";

let context: Context | undefined;
const call = new Script("work()");

/**
 * Runs synchronous work, and gives nothing if it had to be stopped. Only a script can be given a time limit, and a
 * pattern that backtracks would otherwise block every timer and signal.
 */
export function runWithin<T>(milliseconds: number, work: () => T): { result: T } | undefined {
  context ??= createContext({});
  context.work = work;
  try {
    return { result: call.runInContext(context, { timeout: milliseconds }) };
  } catch (error) {
    if (codeOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    return undefined;
  } finally {
    context.work = undefined;
  }
}
