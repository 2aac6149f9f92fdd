import { expect, test } from "vitest";
import { compact, cost, duration } from "./format.ts";

test("only a cost of nothing reads as free", () => {
  expect([null, 0, 0.00001, 0.0123, 12.345].map(cost)).toEqual(["unknown", "$0.00", "<$0.0001", "$0.0123", "$12.35"]);
});

test("figures round into the next unit", () => {
  expect([999, 999.7, 59_960, 3_599_700].map(duration)).toEqual(["999ms", "1.0s", "1m 00s", "1h 00m"]);
  expect([9999, 10_000, 999_960].map(compact)).toEqual(["9,999", "10.0k", "1.00M"]);
});
