import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, truncateSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { modelServer } from "../support/model-server.ts";
import { project } from "../support/project.ts";

const STORE = ".wavework/reuse";

/** By default every reply is new, so a reply that comes twice was reused. */
async function setUp(spec, { files = {}, answer = (_request, count): unknown => `answer ${count}`, env = {} } = {}) {
  const server = await modelServer((request) => answer(request, server.requests.length) as string);
  const all = { ...server.env, ...env };
  const made = project({ "spec.yaml": { reuse: true, ...spec }, ...files }, all);
  /** Runs a command, and gives its result with the requests that it made. */
  async function go(args = "run spec.yaml", options = {}, where = made) {
    const before = server.requests.length;
    return { ...(await where.json(args, options)), sent: server.requests.slice(before) };
  }
  const entries = () => (existsSync(made.path(STORE)) ? readdirSync(made.path(STORE)).sort() : []);
  const edit = (next) => made.write({ "spec.yaml": { reuse: true, ...next } });
  return { ...made, go, entries, edit, env: all };
}

const ONE = { tasks: [{ id: "a", prompt: "Say something" }] };
const passAll = ({ text }) => ({
  json: {
    verdicts: [...text.matchAll(/<submission id="([^"]+)"/g)].map(([, task]) => ({ task, pass: true, reason: "ok" })),
  },
});

describe("what is reused", () => {
  test("after 1 of 300 files changed, two stages deep, only its calls are made, in a fresh checkout too", async () => {
    const spec = {
      tasks: [
        { id: "sum", for_each: { files: "docs/*.md" }, prompt: "Summarize {item.text}" },
        { id: "french", for_each: "{tasks.sum.output}", prompt: "Translate {item}" },
      ],
    };
    const files = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`docs/${n}.md`, `page ${n}`]));
    const { go, write, path, env } = await setUp(spec, { files });
    const first = await go();
    expect(first.usage).toMatchObject({ calls: 600, reused: 0 });

    write({ "docs/7.md": "edited" });
    const second = await go();
    expect(second.sent.map(({ brief }) => brief)).toEqual(["Summarize edited", "Translate answer 601"]);
    expect(second.usage).toMatchObject({ calls: 2, reused: 598, input_tokens: 20 });
    expect(second.output.filter((text, n) => text !== first.output[n])).toEqual(["answer 602"]);

    const fresh = project({ "spec.yaml": { reuse: true, ...spec }, ...files, "docs/8.md": "other" }, env);
    cpSync(path(STORE), fresh.path(STORE), { recursive: true });
    expect((await go("run spec.yaml", {}, fresh)).usage).toMatchObject({ calls: 2, reused: 598 });
  });

  test("it is off by default, the flags override the spec, and the summary counts reused calls", async () => {
    const { go, run, entries, edit } = await setUp({ ...ONE, reuse: undefined });
    await go();
    expect(entries()).toEqual([]);
    await go("run spec.yaml --reuse");
    edit(ONE);
    expect((await go("run spec.yaml --no-reuse")).output).toBe("answer 3");
    expect(await go()).toMatchObject({ output: "answer 2", usage: { calls: 0, reused: 1, cost_usd: 0 } });
    expect((await run("show")).stdout).toMatch(/ 1 reused\n.*1 call reused/s);
  });

  test("the summary's row for supervision counts the judge's reused calls", async () => {
    const spec = { tasks: [{ id: "a", prompt: "Say something", done_when: "It is good" }] };
    const { go, run } = await setUp(spec, { answer: (request) => (request.format ? passAll(request) : "Something") });
    await go();
    expect((await run("run spec.yaml")).stderr).toMatch(/\(supervision\) +1 reused/);
  });

  test("another model or another server is a miss, and a cap or another day is not", async () => {
    const { go } = await setUp({ tasks: [{ specialist: "researcher", prompt: "Look" }] });
    const first = await go("run spec.yaml", { env: { TZ: "Etc/GMT+12" } });
    const other = await go("run spec.yaml --model other", { env: { TZ: "Etc/GMT-14" } });
    expect(other.sent[0].text).not.toBe(first.sent[0].text);
    expect((await go("run spec.yaml --tokens 20000", { env: { TZ: "Etc/GMT-14" } })).output).toBe("answer 1");
    expect((await go("run spec.yaml", { env: (await modelServer(() => "elsewhere")).env })).output).toBe("elsewhere");
  });

  test("so is another header or query, and a provider that is told to search stores nothing", async () => {
    const { go, edit, env } = await setUp(ONE);
    const search = { with: { body: { web_search_options: {} } } };
    const outputs = [];
    for (const openai of [
      {},
      { headers: { "x-model": "b" } },
      { base_url: `${env.OPENAI_BASE_URL}?m=b` },
      search,
      search,
    ]) {
      edit({ ...ONE, providers: { openai } });
      outputs.push((await go()).output);
    }
    expect(outputs).toEqual([1, 2, 3, 4, 5].map((count) => `answer ${count}`));
  });

  test("a verdict is not reused once the middle of a long prompt has changed", async () => {
    const long = "word ".repeat(2000);
    const spec = (middle) => ({ tasks: [{ prompt: long + middle + long, done_when: "It is good" }] });
    const { go, edit } = await setUp(spec("a"), { answer: (request) => (request.format ? passAll(request) : "same") });
    await go();
    edit(spec("b"));
    expect((await go()).sent).toHaveLength(2);
  });

  test("a date that the spec itself gives is part of the request", async () => {
    const on = (day) => ({
      specialists: { dated: { instructions: `Today's date is ${day}.` } },
      tasks: [{ specialist: "dated", prompt: "Which weekday?" }],
    });
    const { go, edit } = await setUp(on("2030-01-01"));
    await go();
    edit(on("2030-01-02"));
    expect((await go()).output).toBe("answer 2");
  });

  test("tools run again, and a changed result is a miss from there on", async () => {
    const { go, write } = await setUp(
      { tasks: [{ specialist: "researcher", prompt: "Read it" }] },
      {
        files: { "a.txt": "old" },
        answer: ({ results }) => results[0] ?? { tools: [{ name: "read", input: { path: "a.txt" } }] },
      },
    );
    await go();
    expect((await go()).usage).toMatchObject({ calls: 0, reused: 2 });
    write({ "a.txt": "new" });
    expect(await go()).toMatchObject({ output: expect.stringContaining("new"), usage: { calls: 1, reused: 1 } });
  });

  test("three votes stay three, across a resume too", async () => {
    const vote = (id) => ({ id, prompt: "Vote" });
    const { go, edit } = await setUp({ tasks: [vote("a"), vote("b")] });
    await go();
    edit({ tasks: [vote("a"), vote("b"), vote("c")] });
    const resumed = await go("resume");
    expect(new Set(Object.values(resumed.output)).size).toBe(3);
    const again = await go();
    expect(again.sent).toEqual([]);
    expect(new Set(Object.values(again.output)).size).toBe(3);
  });

  test("a batch reuses an earlier one's calls, and its identical rows stay apart", async () => {
    const { go, run } = await setUp(
      { inputs: { q: {} }, tasks: [{ prompt: "{inputs.q}" }] },
      { files: { "rows.csv": "q\nx\nx\ny\n" } },
    );
    const fanout = "fanout spec.yaml --items rows.csv --wait --concurrency 1";
    expect((await go(fanout)).usage).toMatchObject({ calls: 3, reused: 0 });
    expect((await go(fanout)).usage).toMatchObject({ calls: 0, reused: 3 });
    expect(new Set((await run("results")).stdout.match(/answer \d/g)).size).toBe(3);
  });

  test("the judge is asked only about the report that changed", async () => {
    const spec = (items) => ({ tasks: [{ id: "a", for_each: items, prompt: "Do {item}", done_when: "It is good" }] });
    const { go, edit } = await setUp(spec(["x", "y"]), {
      answer: (request, count) => (request.format ? passAll(request) : `answer ${count}`),
    });
    await go();
    expect((await go()).usage).toMatchObject({ calls: 0, reused: 3 });
    edit(spec(["new", "x", "y"]));
    const { sent, status } = await go();
    expect(status).toBe("done");
    expect(sent.map(({ text }) => text.match(/<submission id="[^"]+"/g))).toEqual([null, ['<submission id="a[0]"']]);
  });

  test("a supervised run is reused whole, and its plan is dropped if the run then fails", async () => {
    const task = { id: "t", specialist: "researcher", prompt: "Look", needs: [], done_when: "Seen", replaces: [] };
    const decision = { goal_met: true, next: "stop" };
    const { go, edit } = await setUp(
      { goal: "Find out" },
      {
        answer(request, count) {
          if (request.format === "plan") return { json: { tasks: [task] } };
          return request.format ? { json: { ...passAll(request).json, ...decision } } : `answer ${count}`;
        },
      },
    );
    const first = await go();
    expect(await go()).toMatchObject({ status: "done", output: first.output, sent: [] });
    edit({ goal: "Find out", check: [{ contains: "never" }] });
    expect((await go()).status).toBe("failed");
    edit({ goal: "Find out" });
    expect((await go()).sent[0].format).toBe("plan");
  });

  test("scripted replies, a searching model's, and one that holds a secret are not stored", async () => {
    const secret = "sk-test-0123456789abcdefghij";
    const { go, entries } = await setUp(ONE, {
      files: { "replies.yaml": { tasks: { a: ["scripted"] } } },
      answer: ({ body }) => (body.model.includes("online") ? "news" : secret),
      env: { OPENAI_API_KEY: secret },
    });
    for (const flags of [" --replies replies.yaml", " --model m:online", ""]) {
      expect((await go(`run spec.yaml${flags}`)).status).toBe("done");
      expect(entries()).toEqual([]);
    }
  });
});

describe("a rejected answer", () => {
  const checked = (wanted, retries) => ({ tasks: [{ ...ONE.tasks[0], retries, check: [{ matches: wanted }] }] });

  test("attempts are replayed in order, and a task that fails stores nothing", async () => {
    const { go, entries } = await setUp(checked("4", 1));
    expect((await go()).status).toBe("failed");
    expect(entries()).toEqual([]);
    await go();
    expect(await go()).toMatchObject({ output: "answer 4", usage: { calls: 0, reused: 2 } });
  });

  test("one that a check now rejects is asked afresh with all its retries, and replaced", async () => {
    const { go, edit } = await setUp(ONE);
    await go();
    edit(checked("3", 1));
    const { output, sent } = await go();
    expect(output).toBe("answer 3");
    expect(sent[0].text).toBe("Say something");
    expect(await go()).toMatchObject({ output: "answer 3", sent: [] });
  });

  test("replayed attempts that use the retries up are dropped too", async () => {
    const { go, edit } = await setUp(checked("[23]", 1));
    await go();
    edit(checked("[23]", 0));
    expect(await go()).toMatchObject({ status: "done", output: "answer 3" });
  });

  test("a writer that is asked afresh starts without the rejected changes", async () => {
    const check = [{ run: 'test -f "$(cat wanted)"' }];
    const spec = { tasks: [{ specialist: "executor", prompt: "Write", retries: 0, check }] };
    const command = "run spec.yaml --no-sandbox";
    let name = "first.txt";
    const { go, write, path, run, env } = await setUp(spec, {
      files: { wanted: name },
      answer({ format, results }) {
        if (format) return { json: { approved: true, findings: [] } };
        return results.length ? "done" : { tools: [{ name: "write", input: { path: name, content: "x" } }] };
      },
    });
    await go(command);
    const fresh = project({ "spec.yaml": { reuse: true, ...spec }, wanted: name }, env);
    cpSync(path(STORE), fresh.path(STORE), { recursive: true });
    expect(await go(command, {}, fresh)).toMatchObject({ changes: { files: ["first.txt"] }, sent: [] });

    await run("undo");
    name = "second.txt";
    write({ wanted: name });
    expect(await go(command)).toMatchObject({
      status: "done",
      usage: { reused: 2 },
      changes: { files: ["second.txt"] },
    });
  });

  test("a review's rejection drops the writer's calls", async () => {
    const { go } = await setUp(
      { limits: { fixes: 0 }, tasks: [{ id: "w", specialist: "executor", prompt: "Write" }] },
      {
        answer({ format, results }) {
          if (format) return { json: { approved: false, findings: ["wrong"] } };
          return results.length ? "done" : { tools: [{ name: "write", input: { path: "a.txt", content: "x" } }] };
        },
      },
    );
    expect((await go()).status).toBe("failed");
    expect((await go()).tasks.w.usage).toMatchObject({ calls: 2, reused: 0 });
  });

  test.each([
    ["the spec's own check", { ...ONE, check: [{ contains: "2" }] }],
    [
      "a check on a nested spec",
      { tasks: [{ specialist: "spec", with: { path: "inner.yaml" }, retries: 0, check: [{ contains: "2" }] }] },
    ],
    [
      "a task with no round left",
      { tasks: [...ONE.tasks, { run: "grep 2", stdin: "{tasks.a.output}", redo: "a", retries: 0 }] },
    ],
  ])("one that fails %s is not reused", async (_, spec) => {
    const { go } = await setUp(spec, { files: { "inner.yaml": ONE } });
    expect((await go()).status).toBe("failed");
    expect((await go()).status).toBe("done");
  });

  test("a stored answer on which a later step fails is dropped", async () => {
    const { go, edit } = await setUp(ONE);
    await go();
    edit({ tasks: [{ retries: 0, chain: [{ prompt: "Say something" }, { run: "grep 2", stdin: "{previous}" }] }] });
    expect(await go()).toMatchObject({ status: "failed", sent: [] });
    expect((await go()).status).toBe("done");
  });

  test("a ladder is replayed rung by rung, and starts from its foot once its answer is rejected", async () => {
    const ladder = { ...checked("2", undefined).tasks[0], tier: ["fast", "powerful"] };
    const { go, edit } = await setUp({ tasks: [ladder] });
    const first = await go();
    expect(await go()).toMatchObject({ output: "answer 2", usage: { calls: 0, reused: 2 } });
    edit({ tasks: [{ ...ladder, check: [{ matches: "2" }, { matches: "never" }] }] });
    expect((await go()).sent.map(({ body }) => body.model)).toEqual(first.sent.map(({ body }) => body.model));
  });

  test("a stored answer that is sent back is dropped, and uses up no round", async () => {
    const { go, edit } = await setUp(ONE);
    await go();
    edit({ tasks: [...ONE.tasks, { run: "grep 3", stdin: "{tasks.a.output}", redo: "a", retries: 1 }] });
    expect((await go()).status).toBe("done");
    edit(ONE);
    expect((await go()).output).toBe("answer 4");
  });

  test.each(["", " --no-reuse"])("a person's no drops what they were shown, for good: resume%s", async (flag) => {
    const { go, entries } = await setUp({
      tasks: [...ONE.tasks, { id: "ok", needs: "a", specialist: "approval", prompt: "Fine?" }],
    });
    await go();
    expect(entries()).toHaveLength(1);
    await go(`resume --reject ok${flag}`);
    await go("resume --reuse");
    expect(entries()).toEqual([]);
    expect((await go()).tasks.a.output).toBe("answer 2");
  });
});

describe("the store", () => {
  test.each([
    ["cut short", (text) => text.slice(0, -9)],
    ["empty", () => ""],
    ["altered", (text) => text.replace("answer 1", "answer 9")],
  ])("an entry that is %s is a miss, and is replaced", async (_, damage) => {
    const { go, entries, read, write } = await setUp(ONE);
    await go();
    const file = `${STORE}/${entries()[0]}`;
    write({ [file]: damage(read(file)) });
    expect((await go()).output).toBe("answer 2");
    expect((await go()).output).toBe("answer 2");
  });

  test("an entry under another's name is a miss", async () => {
    const { go, entries, read, write } = await setUp({ tasks: [{ for_each: ["x", "y"], prompt: "{item}" }] });
    await go();
    const [one, other] = entries();
    write({ [`${STORE}/${other}`]: read(`${STORE}/${one}`) });
    expect((await go()).usage).toMatchObject({ calls: 1, reused: 1 });
  });

  test("runs at once leave a store that the next can use", async () => {
    const { go } = await setUp({ tasks: [{ for_each: [..."abcdefghijklmnop"], prompt: "{item}" }] });
    expect((await Promise.all([go(), go(), go()])).map(({ status }) => status)).toEqual(["done", "done", "done"]);
    expect((await go()).usage).toMatchObject({ calls: 0, reused: 16 });
  });

  test("a link in its place is refused before a run is made, and a file only warns", async () => {
    const { run, path, go, write } = await setUp(ONE, { files: { "elsewhere/keep": "" } });
    mkdirSync(path(".wavework"));
    symlinkSync(path("elsewhere"), path(STORE));
    for (const command of ["run spec.yaml", "prune --older-than 0"])
      expect(await run(command)).toMatchObject({ code: 2, stderr: expect.stringContaining("is a symbolic link") });
    expect(readdirSync(path(".wavework"))).toEqual(["reuse"]);

    write({ [`other/${STORE}`]: "" });
    const { status, notices } = await go("run spec.yaml --workspace other");
    expect(status).toBe("done");
    expect(notices).toEqual([expect.stringContaining("could not be updated")]);
  });

  test("past its bound the least recently used go, and prune frees the rest", async () => {
    const { go, run, write, path, entries, edit } = await setUp(ONE);
    await go();
    const [used] = entries();
    write({ [`${STORE}/large`]: "" });
    truncateSync(path(`${STORE}/large`), 256 * 2 ** 20);
    utimesSync(path(`${STORE}/large`), 2000, 2000);
    utimesSync(path(`${STORE}/${used}`), 1000, 1000);
    edit({ tasks: [...ONE.tasks, { id: "b", prompt: "More" }] });
    await go();
    expect(entries()).toContain(used);
    expect(entries()).toHaveLength(2);

    await run("prune");
    expect(entries()).toHaveLength(2);
    expect((await run("prune --older-than 0")).stderr).toContain("Freed 2 stored answers");
    expect(entries()).toEqual([]);
  });
});
