import type { ReplySource } from "./gateway.ts";
import { checkMaySend, flushBeforeSending, sendWithinBudget } from "./send.ts";

/** Answers from the run's scripted replies. They count against a token cap, so that a cap can be tried out with them. */
export const scriptedSource: ReplySource = {
  reply: (gateway, route, call) =>
    sendWithinBudget(gateway, route, call, async () => {
      if (!gateway.script) throw new Error("a scripted route was used in a run that has no scripted replies");
      checkMaySend(gateway, call);
      flushBeforeSending(gateway);
      const { reply, list, entry } = gateway.script(call.caller, gateway.journal.state);
      return { reply, ms: 0, scripted: { list, entry } };
    }),
};
