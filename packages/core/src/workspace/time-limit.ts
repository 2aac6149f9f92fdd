import { createContext, Script } from "node:vm";
import { codeOf } from "../diagnostics/diagnostic.ts";

const LIMIT_MS = 3000;
const context = createContext({});
const call = new Script("work()");

/** Runs matching code, and stops it if the pattern backtracks without end. */
export function matchInTime<T>(work: () => T): T {
  context.work = work;
  try {
    return call.runInContext(context, { timeout: LIMIT_MS });
  } catch (error) {
    if (codeOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new Error("the pattern takes too long to match: simplify it, and avoid repeats within repeats");
  } finally {
    context.work = undefined;
  }
}
