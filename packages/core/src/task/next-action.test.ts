import { describe, expect, test } from "vitest";
import { nextAction, statusOf } from "./next-action.ts";

const running = { startedAt: 1 };
const reported = { ...running, endedAt: 2, output: "report" };
const failed = { ...running, endedAt: 2, failed: "it broke" };
const nested = { ...reported, nestedVersion: "v1" };
const rejection = { pass: false, reason: "too vague" };

function decide({ attempt, spent = 1, retries = 1, stale, rejection, entered = false }) {
  const findings = { whyStale: () => stale, rejection: () => rejection, hasEnteredNested: entered };
  return nextAction(statusOf(attempt && { attempts: [attempt], spent }, findings), retries);
}

describe("the next action for a step", () => {
  test.each([
    ["with no attempt", {}, { do: "start" }],
    ["that was cut short", { attempt: running }, { do: "resume", attempt: running }],
    ["with a report", { attempt: reported }, { do: "finish", attempt: reported }],
    [
      "whose changes conflict, with no retries",
      { attempt: { ...reported, conflict: "in a.js" }, retries: 0 },
      { do: "start", feedback: "in a.js" },
    ],
    ["that failed", { attempt: failed }, { do: "start", feedback: "it broke" }],
    ["that failed its last retry", { attempt: failed, spent: 2 }, { do: "fail", attempt: failed, reason: "it broke" }],
    ["that has no retries", { attempt: failed, retries: 0 }, { do: "fail", attempt: failed, reason: "it broke" }],
    ["whose report was rejected", { attempt: reported, rejection }, { do: "start", feedback: "too vague" }],
    [
      "whose last retry was rejected",
      { attempt: reported, rejection, spent: 2 },
      { do: "fail", attempt: reported, reason: "too vague" },
    ],
    [
      "whose check broke",
      { attempt: reported, rejection: { ...rejection, broken: true }, retries: 9 },
      { do: "fail", attempt: reported, reason: "too vague" },
    ],
    ["that ran a spec in an earlier session", { attempt: nested }, { do: "recheck", attempt: nested }],
    ["that ran a spec in this session", { attempt: nested, entered: true }, { do: "finish", attempt: nested }],
  ])("%s", (_, given, action) => {
    expect(decide(given)).toEqual(action);
  });

  test("is no retry after a failure that would only repeat", () => {
    expect(decide({ attempt: { ...failed, final: true }, retries: 9 }).do).toBe("fail");
  });

  test("is a new attempt once a resumed run has reopened it, whatever the failure", () => {
    const action = decide({ attempt: { ...failed, final: true }, spent: 0, retries: 0 });
    expect(action).toEqual({ do: "start", feedback: "it broke", because: "it failed" });
  });

  test.each([running, reported, failed, nested])("is a fresh start if its prompt has changed: %j", (attempt) => {
    const action = decide({ attempt, stale: "its prompt changed", spent: 9, rejection });
    expect(action).toEqual({ do: "start", because: "its prompt changed" });
  });
});
