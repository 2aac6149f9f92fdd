// `execute` is replaced here, since no spec can be counted on to provoke a bug, or to end just as its batch is halted.
import { expect, test, vi } from "vitest";
import { createControl } from "../control/control.ts";
import { createListeners } from "../host/listeners.ts";
import { execute } from "../run/execute.ts";
import { createRedactor } from "../secrets/redactor.ts";
import { runRow } from "./run-row.ts";

vi.mock("../run/execute.ts", () => ({ execute: vi.fn() }));

const SECRET = "sk-proj-0123456789abcdefghij";

const newBatch = () => ({
  engine: { program: { name: "spec", inputs: {} }, redactor: createRedactor({ API_KEY: SECRET }) },
  batch: "batch",
  options: {},
  shared: {},
  control: createControl(),
  listeners: createListeners([], () => {}),
  unanswered: { rows: 0 },
});

function rowThat(work, batch = newBatch()) {
  execute.mockImplementationOnce(async (_, execution) => work(execution));
  return runRow(batch, { row: 0, inputs: {}, earlier: [], keep: () => {} });
}

function buggyStep() {
  throw new TypeError(`cannot read ${SECRET}`);
}

test("a bug fails its row with a redacted stack", async () => {
  const { status, reason } = await rowThat(buggyStep);
  expect(status).toBe("failed");
  expect(reason).toMatch(/bug of its own.*\nTypeError: cannot read \[redacted\]\n\s+at buggyStep /);
});

test("a bug in one row does not halt the batch", async () => {
  const batch = newBatch();
  await rowThat(buggyStep, batch);
  expect(batch.control.halted).toBeUndefined();
});

test("a bug is reported even in a halted batch", async () => {
  const batch = newBatch();
  batch.control.halt("stopped", "it was cancelled");
  expect((await rowThat(buggyStep, batch)).reason).toContain("at buggyStep");
});

test.each([
  { halt: "stopped", tasks: ["failed", "done"], ended: "stopped", result: undefined },
  { halt: "failed", tasks: ["failed", "pending"], ended: "failed", result: undefined },
  { halt: "failed", tasks: ["done", "done"], ended: "failed", result: undefined },
  { halt: "failed", tasks: ["failed", "skipped"], ended: "failed", result: "failed" },
  { halt: "stopped", tasks: ["done", "done"], ended: "done", result: "done" },
])(
  "in a $halt batch, a $ended row with tasks $tasks has the result $result",
  async ({ halt, tasks, ended, result }) => {
    const row = await rowThat(({ journal, control }) => {
      const outlines = tasks.map((_, index) => ({ id: `t${index}`, specialist: "s", needs: [] }));
      journal.emit({ type: "scheduled", scope: "", schedule: "waves", tasks: outlines, waves: [["t0", "t1"]] });
      for (const [index, status] of tasks.entries()) journal.emit({ type: "task_ended", task: `t${index}`, status });
      control.halt(halt, "the same words");
      return { type: "run_ended", status: ended, reason: "the same words" };
    });
    expect(row?.status).toBe(result);
  },
);
