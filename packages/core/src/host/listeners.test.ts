import { expect, test } from "vitest";
import { createListeners } from "./listeners.ts";

function seenOf(stored) {
  const seen = [];
  const plugin = { name: "p", apiVersion: 1, onEvent: (event) => void seen.push(event) };
  createListeners([plugin], () => {}).notify({ ...stored, at: 1 }, "run");
  return seen;
}

const decision = { wave: "a", decisions: [], facts: ["f"], rejected: [], next: "stop", goal_met: true, reason: "r" };

test.each([
  [{ type: "attempt_started", task: "a", item: 0, basis: { prompt: "p" } }, { basis: { prompt: "p", after: "1" } }],
  [
    { type: "attempt_ended", task: "a", output: { inner: "the user's", after: null } },
    { inner: "h", diff: "h" },
  ],
  [{ type: "tool_ended", task: "a", ask: "c", call: 0, output: "", ms: 0 }, { saw: { "f.txt": "h" } }],
  [{ type: "items_listed", task: "a", items: ["h"] }, { listing: { after: "1", files: [] } }],
  [{ type: "checked", check: "run", pass: false, reason: "exit 1", ms: 2 }, { key: "h" }],
  [{ type: "call_started", role: "plan", call: 1 }, { atStake: { tokens: 1, cost: 0 } }],
  [{ type: "judged", verdicts: [], decision }, { decision: { ...decision, after: "1" } }],
  [{ type: "notice", text: "t" }, { fieldOfALaterRelease: 1 }],
])("a plugin sees %j without what only the journal needs", (event, stored) => {
  expect(seenOf({ ...event, ...stored })).toStrictEqual([{ ...event, at: 1 }]);
});

test.each(["outage", "event_of_a_later_release"])("a plugin does not see the event %s", (type) => {
  expect(seenOf({ type, reason: "r" })).toEqual([]);
});

test("a plugin's copy of an event is its own", () => {
  const stored = { type: "tasks_reopened", tasks: ["a"] };
  seenOf(stored)[0].tasks.push("b");
  expect(stored.tasks).toEqual(["a"]);
});

test("an event is not even read when nobody listens", () => {
  const event = new Proxy({}, { get: () => expect.unreachable("the event was read") });
  expect(() => createListeners([{ name: "p", apiVersion: 1 }], () => {}).notify(event, "run")).not.toThrow();
});
