import assert from "node:assert/strict";
import { test } from "node:test";
import { formatCents } from "../src/money.js";

test("cents always have two digits", () => {
  assert.equal(formatCents(1250), "$12.50");
  assert.equal(formatCents(305), "$3.05");
});
