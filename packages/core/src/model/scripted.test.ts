import { expect, test } from "vitest";
import { emptyState } from "../journal/fold.ts";
import { createScript } from "./scripted.ts";

function replyTo(outline, tasks = {}) {
  const state = emptyState();
  state.tasks.set("look", { id: "look", ...outline });
  return createScript({ tasks, review: ["from review"] })({ task: "look" }, state).reply.text;
}

test("a task that reviews work may use the review list, whatever its specialist is called", () => {
  expect(replyTo({ specialist: "critic", reviews: true })).toBe("from review");
});

test("its own list comes first", () => {
  expect(replyTo({ specialist: "critic", reviews: true }, { look: ["its own"] })).toBe("its own");
});

test("a specialist's name alone does not open the review list", () => {
  expect(() => replyTo({ specialist: "reviewer" })).toThrow("no reply left under tasks.look");
});
