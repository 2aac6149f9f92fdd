import type { Message } from "@wavework/sdk";

/** Past this many characters, old tool results are dropped. */
export const HISTORY_CHARS = 240_000;

const DROPPED = "[This old tool result was dropped to save room. Call the tool again if you still need it.]";

export const lengthOf = (messages: Message[]): number =>
  messages.reduce(
    (sum, message) =>
      sum +
      message.text.length +
      ((message.role === "assistant" && message.calls?.reduce((all, call) => all + call.arguments.length, 0)) || 0),
    0,
  );

/**
 * Drops the oldest tool results, never the latest turn's, and says how many. It halves the history
 * in one go, because each change to an early message costs the provider's prompt cache.
 */
export function dropOldResults(messages: Message[]): number {
  const latest = messages.findLastIndex(({ role }) => role === "assistant");
  let excess = lengthOf(messages) / 2;
  let dropped = 0;
  for (const [index, message] of messages.entries()) {
    if (index >= latest || excess <= 0) break;
    if (message.role !== "tool" || message.text.length <= DROPPED.length) continue;
    excess -= message.text.length - DROPPED.length;
    messages[index] = { ...message, text: DROPPED };
    dropped++;
  }
  return dropped;
}
