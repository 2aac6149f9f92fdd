// Reading and comparing numbers without rounding them.
import { type ExactNumber, isExactNumber, toNumber } from "@wavework/sdk";
import { compareNumber, splitNumber } from "lossless-json";

export type JsonNumber = number | ExactNumber;

export const isNumber = (value: unknown): value is JsonNumber => Number.isFinite(value) || isExactNumber(value);

const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(e[+-]?\d+)?$/i;

/** The value of a decimal number as people type it, such as `+1.5`, `.5` or `007`. */
export function readNumber(text: string): JsonNumber | undefined {
  const match = DECIMAL.exec(text);
  if (!match) return undefined;
  const [, sign, whole = "", fraction, exponent = ""] = match;
  const minus = sign === "-" ? "-" : "";
  const wholePart = whole.replace(/^0+/, "") || "0";
  const fractionPart = fraction ? `.${fraction}` : "";
  return toNumber(minus + wholePart + fractionPart + exponent);
}

/** Below zero if `a` is the smaller, zero if the two are equal, and else above zero. */
export function compareNumbers(a: JsonNumber, b: JsonNumber): number {
  const [nearA, nearB] = [Number(a), Number(b)];
  if (nearA !== nearB) return nearA < nearB ? -1 : 1;
  return compareNumber(String(a), String(b));
}

/** A number without its sign, as `digits` times ten to the `power`. The digits end in no zero. */
function scaled(number: JsonNumber): { digits: string; power: number } {
  const { digits, exponent } = splitNumber(String(number));
  return { digits, power: exponent - digits.length + 1 };
}

export function isMultipleOf(number: JsonNumber, divisor: JsonNumber): boolean {
  const [value, unit] = [scaled(number), scaled(divisor)];
  if (value.digits === "0") return true;
  if (value.power < unit.power) return false;
  // Further zeros would only add factors of 2 and 5, and the unit has fewer than four of those for each digit.
  const zeros = Math.min(value.power - unit.power, 4 * unit.digits.length);
  return BigInt(value.digits + "0".repeat(zeros)) % BigInt(unit.digits) === 0n;
}

export function holdsExactNumber(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return isExactNumber(value) || Object.values(value).some(holdsExactNumber);
}
