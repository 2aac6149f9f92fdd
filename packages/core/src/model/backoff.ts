import type { ModelFault } from "@wavework/sdk";

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 8000;
const MOST_TOTAL_WAIT_MS = 300_000;

export interface Tries {
  /** How many times the request has been sent. */
  count: number;
  waitedMs: number;
  /** The provider has answered some request of this run. */
  answered: boolean;
  hasFallback: boolean;
}

function triesAllowed({ kind }: ModelFault, { answered, hasFallback }: Tries): number {
  // Each such reply is paid for, and the same prompt is likely to end in the same way.
  if (kind === "stopped_early") return 2;
  if (kind !== "transient" && kind !== "unreachable" && kind !== "rate_limit") return 1;
  if (hasFallback) return 3;
  if (answered || kind === "rate_limit") return 12;
  return kind === "unreachable" ? 3 : 6;
}

/** Returns how long to wait before retrying a failed request, or nothing if it should not be retried. */
export function backoff(fault: ModelFault, tries: Tries, random = Math.random): number | undefined {
  if (tries.count >= triesAllowed(fault, tries)) return undefined;
  const step = Math.min(FIRST_WAIT_MS * 2 ** (tries.count - 1), LONGEST_WAIT_MS);
  const waitMs = Math.round((fault.retryAfterMs ?? step / 2) + (random() * step) / 2);
  const mostTotalMs = tries.hasFallback ? LONGEST_WAIT_MS : MOST_TOTAL_WAIT_MS;
  return tries.waitedMs + waitMs > mostTotalMs ? undefined : waitMs;
}
