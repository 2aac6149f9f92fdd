// Whether a failed `setup` is the fault of the work in the checkout, or would have failed anyway.

import type { Checkouts } from "../checkout/checkouts.ts";
import { freshWork } from "../checkout/run-tree.ts";
import { Failure } from "../control/control.ts";
import { withDeadline } from "../control/deadline.ts";
import type { Flow } from "./flow.ts";

/** The latest base that was tried, so that the items of a list don't each try it. */
const tried = new WeakMap<Checkouts, { base: string; fails: Promise<boolean> }>();

/** Whether `setup` fails on the files as they were before the run's changes too. No retry is then worth paying for. */
export async function setupFailsOnBase(flow: Flow): Promise<boolean> {
  flow.run.control.proceed();
  const checkouts = flow.run.checkouts as Checkouts;
  const { base } = await checkouts.tree.current();
  const known = tried.get(checkouts);
  if (known?.base === base) return known.fails;
  const fails = trySetup(flow, checkouts, base);
  tried.set(checkouts, { base, fails });
  return fails;
}

function trySetup({ run, program }: Flow, { inClean }: Checkouts, base: string): Promise<boolean> {
  return inClean(async (open) => {
    const checkout = await open();
    try {
      // A checkout runs `setup` before its first command.
      await withDeadline(run.control, program.limits.timeoutMs, ({ signal }) => checkout.exec("true", {}, signal));
      return false;
    } catch (error) {
      if (error instanceof Failure) return true;
      throw error;
    }
  }, freshWork(base));
}
