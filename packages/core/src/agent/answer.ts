import { type Json, stringifyJson } from "@wavework/sdk";
import { jsonOrNothing, withoutFence } from "../spec/data-text.ts";

export type Reading = { value: Json; problems?: undefined } | { problems: string[] };

/** A scan from a bracket that is never closed reads the rest of the text, so only this many are allowed. */
const MOST_FALSE_STARTS = 50;

/**
 * Finds the one valid JSON value in an answer: bare, in a fence or in prose. Two different ones are
 * refused rather than chosen between, since one may be quoted from the very report that is being judged.
 */
export function readJson(text: string, validate: (value: unknown) => string[]): Reading {
  const answer = text.trim();
  const whole = jsonOrNothing(withoutFence(answer));
  const found = (whole === undefined ? embeddedValues(answer) : [whole]).map((value) => ({
    value,
    problems: validate(value),
    text: stringifyJson(value),
  }));
  const valid = found.filter(({ problems }) => !problems.length);
  const [first] = valid;
  if (first && valid.every((other) => other.text === first.text)) return { value: first.value };
  if (first) return { problems: ["it holds more than one JSON value that fits the schema"] };
  const longest = found.sort((a, b) => b.text.length - a.text.length)[0];
  return { problems: longest?.problems ?? ["it is not valid JSON"] };
}

function embeddedValues(text: string): Json[] {
  const values: Json[] = [];
  const opening = /[[{]/g;
  let falseStarts = 0;
  for (let start = opening.exec(text); start && falseStarts < MOST_FALSE_STARTS; start = opening.exec(text)) {
    const end = endOfBrackets(text, start.index);
    const value = end && jsonOrNothing(text.slice(start.index, end));
    if (value) values.push(value);
    if (end) opening.lastIndex = end;
    else falseStarts++;
  }
  return values;
}

/** Returns the position after the bracket that closes the one at `start`, or 0 if none does. */
function endOfBrackets(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = closingQuote(text, at);
    else if (character === "{" || character === "[") depth++;
    else if (character === "}" || character === "]") depth--;
    if (depth === 0) return at + 1;
  }
  return 0;
}

/** Returns the position of the quote that ends the string at `start`, or one past the text's end. */
function closingQuote(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at;
}
