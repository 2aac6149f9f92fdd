import { expect, test } from "vitest";
import { parseDuration } from "./duration.ts";

test.each([
  [90, 90_000],
  ["1.5", 1500],
  ["250ms", 250],
  ["1h30m", 5_400_000],
  [" 1 d 2 s ", 86_402_000],
])("%j is %i ms", (written, ms) => {
  expect(parseDuration(written)).toBe(ms);
});

test.each(["", "soon", "1h30", "-5s", "5 weeks", "1.2.3", -1])("%j is not a duration", (written) => {
  expect(parseDuration(written)).toBeUndefined();
});
