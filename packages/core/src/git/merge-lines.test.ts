import fc from "fast-check";
import { expect, test } from "vitest";
import { mergeLines } from "./merge-lines.ts";

const merged = (...texts) => mergeLines(...texts.map((text) => Buffer.from(text, "latin1")))?.toString("latin1");

test.each([
  ["neighbouring lines", "a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"],
  ["a line that is removed beside one that is changed", "a\nb\n", "b\n", "a\nB\n", "B\n"],
  ["the same change on both sides", "a\nb\n", "A\nb\n", "A\nb\nc\n", "A\nb\nc\n"],
  ["bytes that are not UTF-8, and CRLF", "\xe9\r\nb\r\n", "\xe8\r\nb\r\n", "\xe9\r\n\xff\r\n", "\xe8\r\n\xff\r\n"],
  ["the same line", "a\n", "b\n", "c\n", undefined],
  ["overlapping lines", "a\nb\nc\n", "X\nc\n", "a\nY\n", undefined],
  ["insertions at the same place", "a\n", "a\nb\n", "a\nc\n", undefined],
  ["a last line that loses its end, and one more", "a\n", "b", "a\nc\n", undefined],
  ["binary files", "\0\nb\n", "\0!\nb\n", "\0\nB\n", undefined],
])("%s", (_, base, ours, theirs, expected) => {
  expect(merged(base, ours, theirs)).toBe(expected);
  expect(merged(base, theirs, ours)).toBe(expected);
});

test("changes to different lines all survive", () => {
  const fates = fc.array(fc.tuple(fc.constantFrom("nobody", "ours", "theirs"), fc.constantFrom(0, 1, 2)), {
    maxLength: 12,
  });
  fc.assert(
    fc.property(fates, (lines) => {
      const as = (...sides) =>
        lines
          .map(([side, count], at) => (sides.includes(side) ? `${side} ${at}\n`.repeat(count) : `line ${at}\n`))
          .join("");
      expect(merged(as(), as("ours"), as("theirs"))).toBe(as("ours", "theirs"));
    }),
    { seed: 1, numRuns: 500 },
  );
});
