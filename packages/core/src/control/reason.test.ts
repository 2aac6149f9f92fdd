import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Failure } from "./control.ts";
import { reasonFor } from "./reason.ts";

function thrownBy(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
}

test("a failure's reason is its message", () => {
  expect(reasonFor(new Failure("timed out"))).toBe("timed out");
});

test("an error of the system has no stack", () => {
  expect(reasonFor(thrownBy(() => readFileSync("no such file")))).toMatch(/^ENOENT[^\n]*$/);
});

test("any other error is called a bug, and keeps its stack", () => {
  const reason = reasonFor(thrownBy(() => null.field));
  expect(reason).toMatch(/^Wavework hit a bug of its own.*\nTypeError/);
  expect(reason).toContain("reason.test.ts");
});
