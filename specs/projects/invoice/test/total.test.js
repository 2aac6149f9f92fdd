import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "../src/total.js";

test("each line counts as its price times its quantity", () => {
  const lines = [
    { cents: 250, quantity: 2 },
    { cents: 100, quantity: 3 },
  ];
  assert.equal(total(lines), 800);
});
