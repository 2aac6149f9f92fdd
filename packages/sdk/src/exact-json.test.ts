import fc from "fast-check";
import { expect, test } from "vitest";
import { cloneJson, ExactNumber, parseJson, stringifyJson } from "./exact-json.ts";

test.each(["1234567890123456789", "-9007199254740993", "0.12345678901234567890123", "1e400", "1e-400"])(
  "%s is kept exactly, wherever it stands",
  (number) => {
    for (const text of [number, `[${number}]`, `{"a":[1,{"b":${number}}],"__proto__":"x"}`]) {
      expect(stringifyJson(cloneJson(parseJson(text)))).toBe(text);
    }
    expect(parseJson(`[\n\t${number}\n]`)).toEqual([new ExactNumber(number)]);
  },
);

test("a number that a double holds stays a plain number, beside one that it doesn't", () => {
  expect(parseJson("[0.30000000000000004, 6.022e23, 9007199254740992, 1.50, 12345678901234567891]")).toEqual([
    0.30000000000000004,
    6.022e23,

    9007199254740992,
    1.5,
    new ExactNumber("12345678901234567891"),
  ]);
});

test("digits in a string stay a string, and the last of two equal keys counts", () => {
  expect(parseJson('{"a":"id 1234567890123456789","b":1,"b":2}')).toEqual({ a: "id 1234567890123456789", b: 2 });
});

test("beside an exact number, any value is read and written as Node's own functions would", () => {
  const id = "1234567890123456789";
  fc.assert(
    fc.property(fc.json(), fc.constantFrom(undefined, 2), (json, indent) => {
      const expected = JSON.stringify([JSON.parse(json), "ID"], null, indent).replace(/"ID"(\s*\])$/, `${id}$1`);
      expect(stringifyJson(parseJson(`[${json},${id}]`), indent)).toBe(expected);
    }),
    { seed: 12, numRuns: 300 },
  );
});
