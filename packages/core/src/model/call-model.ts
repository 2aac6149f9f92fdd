import type { ModelFault } from "@wavework/sdk";
import { Failure, Halted } from "../control/control.ts";
import { tellOnce } from "../journal/notice.ts";
import type { AuthoredReply, Gateway, ModelCall, Route } from "./gateway.ts";
import { isOutage } from "./provider-state.ts";
import { describeRoute } from "./routes.ts";

/** The user must see these faults, so a fallback tier is not tried. */
const NO_FALLBACK: ModelFault["kind"][] = ["auth", "too_large", "rejected", "blocked"];

/** Returns a reply from the route or from one of its fallbacks, already journalled. Throws `Failure` or `Halted`. */
export async function callModel(gateway: Gateway, route: Route, call: ModelCall): Promise<AuthoredReply> {
  if (call.webSearch && !route.searchesWeb)
    tellOnce(gateway.journal, `the provider "${route.provider}" has no search of its own, so agents go without it`);
  const { answered, key } = gateway.reuse?.answer(gateway, route, call) ?? {};
  if (answered) return answered;
  const result = await route.source.reply(gateway, route, key ? { ...call, reuseKey: key } : call);
  if (!("fault" in result)) return result;

  const { fault } = result;
  if (!route.fallback || NO_FALLBACK.includes(fault.kind)) throw endCall(gateway, route, call, fault);
  const reason = `${fault.failed}; falling back to tier "${route.fallback.tier}"`;
  gateway.journal.emit({ type: "call_failed", ...call.caller, provider: route.provider, reason, waitMs: 0 });
  return callModel(gateway, route.fallback, call);
}

/** Returns what a fault comes to: a halt of the whole run, or a failure of this attempt alone. */
function endCall(gateway: Gateway, route: Route, call: ModelCall, fault: ModelFault): Failure | Halted {
  const { control, journal, waitsForAnswers } = gateway;
  const reason = `${fault.failed} (${describeRoute(route)})`;
  switch (fault.kind) {
    case "auth":
      return control.halt("failed", `the key was rejected: ${reason}`);
    case "quota":
      return control.halt("stopped", `the quota is spent: ${reason}`);
    case "rate_limit":
      return control.halt("stopped", `the rate limit did not lift: ${reason}`);
    case "too_large":
      return new Failure(`the prompt is too large for the model: ${reason}`, { final: true, kind: "too_large" });
    case "rejected":
    case "blocked":
      // The server may have refused something in the history, which resuming from the last turn would send again.
      return new Failure(reason, { final: true, resumable: call.messages.length === 1 });
    default:
      if (isOutage(fault)) journal.emit({ type: "outage", reason });
      if (!waitsForAnswers) return new Failure(reason, { final: true, resumable: true });
      // The work stays pending. Had it failed, `allow_failure`, `if` or a supervisor would build on that failure.
      journal.emit({ type: "unanswered", reason });
      return new Halted("stopped", reason);
  }
}
