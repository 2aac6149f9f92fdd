import { describe, expect, test } from "vitest";
import { call, outOfQuota, staged } from "../support/answers.ts";

describe("the tool loop", () => {
  const spec = (more = {}) => ({ tasks: [{ id: "a", specialist: "researcher", prompt: "look", retries: 0 }], ...more });

  test("sends malformed and unknown calls back as errors, a bounded number of times", async () => {
    const tools = [
      { name: "read", input: "" },
      { name: "read", input: "{oops" },
      { name: "read", input: "[1]" },
      { name: "spawn_agent" },
    ];
    const p = await staged(spec(), () => ({ tools }));
    expect((await p.json("run spec.yaml")).tasks.a.reason).toContain("could not be run");
    expect(p.requests).toHaveLength(4);
    expect(p.requests[1].results).toEqual(
      [/path/, /JSON object/, /JSON object/, /no tool "spawn_agent"/].map((text) => expect.stringMatching(text)),
    );
  });

  test("warns an agent that repeats one call with one result, and then fails it", async () => {
    const p = await staged(spec(), () => call("grep", { pattern: "needle" }));
    expect((await p.json("run spec.yaml")).tasks.a.reason).toContain("kept repeating");
    expect(p.requests.at(-1).results.map((text) => text.includes("same call"))).toEqual([false, false, true]);
  });

  test("ends at the turn limit, after saying that the last turn has come", async () => {
    const p = await staged(spec({ limits: { turns: 3 } }), ({ results }) =>
      call("grep", { pattern: `n${results.length}` }),
    );
    expect((await p.json("run spec.yaml")).tasks.a.reason).toContain("limits.turns");
    expect(p.requests.map(({ text }) => text.includes("last turn"))).toEqual([false, false, true]);
  });

  test("lets a subagent give up, which is not retried", async () => {
    const p = await staged(
      { tasks: [{ id: "a", specialist: "researcher", prompt: "a" }, { prompt: "{previous}" }] },
      () => call("give_up", { reason: "no access" }),
    );
    expect(await p.json("run spec.yaml")).toMatchObject({
      code: 1,
      tasks: { a: { reason: "gave up: no access", attempts: 1 } },
    });
    expect(p.requests).toHaveLength(1);
  });

  test("runs a turn's read-only calls together", async () => {
    const meet = `let arrived = 0, open; const met = new Promise((resolve) => (open = resolve));
      export default { name: "p", apiVersion: 1, tools: { meet: { description: "", readOnly: true, run: () => (++arrived === 2 && open("met"), met) } } };`;
    const p = await staged(
      {
        plugins: ["./p.mjs"],
        specialists: { s: { tools: ["meet"] } },
        tasks: [{ specialist: "s", prompt: "a", timeout: 10 }],
      },
      ({ results }) => (results.length ? results.join() : { tools: [{ name: "meet" }, { name: "meet" }] }),
      { "p.mjs": meet },
    );
    expect((await p.run("run spec.yaml")).stdout).toBe("met,met\n");
  });

  test("drops old results visibly, and journals each turn once", async () => {
    const files = Object.fromEntries(
      Array.from({ length: 20 }, (_, n) => [`f${n}`, `${"x".repeat(99)}\n`.repeat(250)]),
    );
    const p = await staged(
      spec(),
      ({ results }) => (results.length < 20 ? call("read", { path: `f${results.length}` }) : "done"),
      files,
    );
    expect(await p.run("run spec.yaml")).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("old tool results"),
    });
    expect(p.requests.at(-1).results[0]).toContain("dropped");
    expect(Math.max(...p.requests.map(({ text }) => text.length))).toBeLessThan(250_000);
    expect(p.read(p.journal()).length).toBeLessThan(20 * 25_000 * 1.3);
  });

  test("offers read_report for the rest of a report that was cut", async () => {
    const tasks = [
      { id: "long", prompt: "long" },
      { specialist: "researcher", needs: "long", prompt: "use it" },
    ];
    const p = await staged({ tasks }, ({ prompt, results }) => {
      if (prompt === "long") return `${"x".repeat(8000)}THE END`;
      return results[0] ?? call("read_report", { task: "long", offset: 8000 });
    });
    expect((await p.run("run spec.yaml")).stdout).toContain("THE END");
  });

  test("never resends a prompt that is too large", async () => {
    const p = await staged({ tasks: [{ id: "a", prompt: "a" }] }, () => ({
      status: 400,
      error: { code: "context_length_exceeded", message: "too long" },
    }));
    expect((await p.json("run spec.yaml")).tasks.a.reason).toContain("too large for the model");
    expect(p.requests).toHaveLength(1);
  });
});

test("no worker is offered a way to start a subagent", async () => {
  const types = ["agent", "researcher", "executor", "reviewer", "fork"];
  const p = await staged({ tasks: types.map((type) => ({ specialist: type, prompt: type })) }, () => ({
    json: { approved: true, findings: [] },
  }));
  expect((await p.run("run spec.yaml --no-sandbox")).code).toBe(0);
  const offered = new Set(p.requests.flatMap(({ body }) => body.tools ?? []).map((tool) => tool.function.name));
  expect(p.requests).toHaveLength(types.length);
  expect([...offered].sort()).toEqual(["edit", "give_up", "glob", "grep", "read", "shell", "write"]);
});

test("a resume after limits.turns makes a model call", async () => {
  let finish = false;
  const spec = { limits: { turns: 2 }, tasks: [{ specialist: "researcher", prompt: "x" }] };
  const { json } = await staged(spec, ({ results }) =>
    finish ? "ok" : call("glob", { pattern: `*${results.length}` }),
  );
  expect((await json("run spec.yaml")).status).toBe("failed");
  finish = true;
  expect((await json("resume")).status).toBe("done");
});

test("raising limits.turns goes on from the last turn", async () => {
  const spec = (turns) => ({ limits: { turns }, tasks: [{ id: "r", specialist: "researcher", prompt: "look" }] });
  const p = await staged(spec(5), (r) =>
    r.results.length < 5 ? call("glob", { pattern: `*${r.results.length}` }) : "found",
  );
  await p.json("run spec.yaml");
  p.write({ "spec.yaml": spec(10) });
  expect((await p.json("resume")).usage.calls).toBe(6);
});

test("a tool loop that an outage ended goes on from its last turn", async () => {
  let down = true;
  const p = await staged({ tasks: [{ id: "r", specialist: "researcher", prompt: "look" }] }, (r) =>
    r.results.length < 5
      ? call("glob", { pattern: `*${r.results.length}` })
      : down
        ? { status: 503, headers: { "retry-after": "3600" } }
        : "found",
  );
  const first = await p.json("run spec.yaml");
  down = false;
  const r = await p.json("resume");
  expect(first.usage.calls).toBe(5);
  expect(r.code).toBe(0);
  expect(r.usage.calls).toBe(6);
});

test("a resumed tool loop sends no more history than an unbroken one", async () => {
  let down = true;
  const files = Object.fromEntries(
    Array.from({ length: 35 }, (_, i) => [`f${i}.txt`, `${i} ${"word ".repeat(15)}\n`.repeat(450)]),
  );
  const p = await staged(
    { tasks: [{ id: "r", specialist: "researcher", prompt: "look" }] },
    (r) => (r.results.length < 35 ? call("read", { path: `f${r.results.length}.txt` }) : down ? outOfQuota : "found"),
    files,
  );
  await p.json("run spec.yaml");
  const most = Math.max(...p.requests.map((r) => r.text.length));
  down = false;
  await p.json("resume");
  expect(p.requests.at(-1).text.length).toBeLessThanOrEqual(most);
});
