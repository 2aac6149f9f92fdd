import type { Message } from "@wavework/sdk";
import { RESULT_DROPPED } from "./prompts.ts";

/** Past this many characters, old tool results are dropped. */
const HISTORY_CHARS = 240_000;

function charsIn(message: Message): number {
  const calls = (message.role === "assistant" && message.calls) || [];
  return calls.reduce((sum, call) => sum + call.arguments.length, message.text.length);
}

const totalChars = (messages: Message[]): number => messages.reduce((sum, message) => sum + charsIn(message), 0);

export const isTooLong = (messages: Message[]): boolean => totalChars(messages) > HISTORY_CHARS;

/**
 * Replaces the oldest tool results with a note, never the latest turn's, and returns how many. The history is halved
 * in one go, because each change to an early message invalidates the provider's prompt cache.
 */
export function dropOldResults(messages: Message[]): number {
  const latest = messages.findLastIndex(({ role }) => role === "assistant");
  let excess = totalChars(messages) / 2;
  let dropped = 0;
  for (const [index, message] of messages.entries()) {
    if (index >= latest || excess <= 0) break;
    if (message.role !== "tool" || message.text.length <= RESULT_DROPPED.length) continue;
    excess -= message.text.length - RESULT_DROPPED.length;
    messages[index] = { ...message, text: RESULT_DROPPED };
    dropped++;
  }
  return dropped;
}
