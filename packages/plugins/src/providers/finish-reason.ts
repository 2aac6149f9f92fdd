import type { ModelFault, ModelReply } from "@wavework/sdk";

type Stop = NonNullable<ModelReply["stop"]>;
type Meaning = "normal" | Stop | Extract<ModelFault["kind"], "too_large" | "transient" | "stopped_early">;

/** Servers name their reasons freely, so a reason is read by its words. The first match wins. */
const MEANINGS: [Meaning, RegExp][] = [
  ["too_large", /context (window|length|size|limit|overflow|full)|model length/],
  ["refused", /filter|refus|safety|recitation|prohibited|block|sensitive|spii|guardrail|moderat|toxic|policy|censor/],
  ["stopped_early", /repe(at|tit)|loop|degenerat/],
  ["cut_off", /length|max ?(new |output |completion )?tokens?|(token|output) limit/],
  ["transient", /error|abort|insufficient|malformed|overload|preempt|disconnect|connection|shutdown/],
  [
    "stopped_early",
    /time|deadline|cancel|interrupt|truncat|\bcut|limit|exceed|exhaust|budget|\bmax\b|too many|fail|invalid|unexpected|missing|early|premature|partial|incomplete|unfinished|abnormal|\bnot\b|pause|kill|halt|force|\buser\b|\bother\b/,
  ],
  [
    "normal",
    /\b(stop|stopped|end|ended|endoftext|eo[sgtm]|complete|completed|completion|finish|finished|done|ok|success|normal|natural|tools?|toolcalls?|function|unknown|unspecified|none)\b/,
  ],
];

function meaningOf(reason: string): Meaning | undefined {
  const words = reason
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z]+/g, " ")
    .replace(/^finish reason /, "");
  return MEANINGS.find(([, pattern]) => pattern.test(words))?.[0];
}

/** A reason that is not known to mean a normal end is not taken for one. */
export const isNormalEnd = (reason: string): boolean => reason === "stop" || meaningOf(reason) === "normal";

export const saysStoppedEarly = (reason: string): boolean => (meaningOf(reason) ?? "normal") !== "normal";

/** The reply, or a fault if the server's reason for ending it shows that it is not whole. */
export function endedBy(reason: string, reply: ModelReply): ModelReply | ModelFault {
  if (isNormalEnd(reason)) return reply;
  const meaning = meaningOf(reason);
  if (meaning === "cut_off" || meaning === "refused") return { stop: meaning, ...reply };
  const quoted = JSON.stringify(reason.slice(0, 100));
  const failed = meaning
    ? `the server stopped the reply early, with the reason ${quoted}`
    : `the reply ended with the reason ${quoted}, which is not known to mean that it is whole`;
  const kind = meaning === "too_large" || meaning === "transient" ? meaning : "stopped_early";
  return { failed, kind, begun: true, usage: reply.usage };
}
