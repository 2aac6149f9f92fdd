import { isDeepStrictEqual } from "node:util";
import { defineCheck, isExactNumber, type Json, parseJson, stringifyJson } from "@wavework/sdk";

export const equals = defineCheck({
  description: "Passes if the report is this value. Text is trimmed, and JSON is compared by value.",
  needsReport: true,
  run(wanted: Json, { report, output }) {
    const value = typeof wanted === "string" ? asValue(wanted) : wanted;
    const pass = isSame(value, asValue(report), typeof output !== "string");
    return { pass, reason: `the report must be exactly ${stringifyJson(value)}` };
  },
});

/** A placeholder or a spreadsheet's cell gives text, so wanted text is read as the kind of value that it is compared with. */
function isSame(wanted: Json | undefined, actual: Json | undefined, hasSchema: boolean): boolean {
  if (typeof wanted === "string") {
    if (typeof actual === "string") return tidy(wanted) === tidy(actual);
    if (typeof actual === "boolean") return tidy(wanted).toLowerCase() === String(actual);
    const value = asValue(wanted);
    if (typeof value !== "string") return isSame(value, actual, hasSchema);
    // No number could pass, and what "1,200" means depends on the country.
    if (hasSchema && (typeof actual === "number" || isExactNumber(actual)) && /\p{Nd}/u.test(value))
      throw new Error(`${stringifyJson(value)} is compared with a number, so write it as a plain one, such as 1200.5`);
    return false;
  }
  if (!hasMembers(wanted) || !hasMembers(actual)) return isDeepStrictEqual(wanted, actual);
  const members = new Map(Object.entries(actual));
  return (
    Array.isArray(wanted) === Array.isArray(actual) &&
    Object.keys(wanted).length === members.size &&
    Object.entries(wanted).every(([key, member]) => isSame(member, members.get(key), hasSchema))
  );
}

const hasMembers = (value: Json | undefined): value is Json[] | Record<string, Json> =>
  typeof value === "object" && value !== null && !isExactNumber(value);

const tidy = (text: string) => text.trim().replaceAll("\r\n", "\n");

const STARTS_LIKE_JSON = /^([[{"\d-]|true$|false$|null$)/;

function asValue(text: string): Json {
  const trimmed = tidy(text);
  try {
    return STARTS_LIKE_JSON.test(trimmed) ? parseJson(trimmed) : trimmed;
  } catch {
    return trimmed;
  }
}
