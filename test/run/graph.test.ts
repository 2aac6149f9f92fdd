import { existsSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { staged, statuses } from "../support/answers.ts";
import { latch } from "../support/model-server.ts";
import { project } from "../support/project.ts";

const echo = ({ prompt }) => (prompt.includes("FAIL") ? { status: 400 } : `(${prompt})`);
const tasks = (entries) => ({ tasks: Object.entries(entries).map(([id, task]) => ({ id, prompt: id, ...task })) });

describe("a static run", () => {
  test("makes one call a task, prints only the result, and journals privately", async () => {
    const p = await staged(
      { inputs: { topic: {} }, tasks: [{ prompt: "on {inputs.topic}" }, { prompt: "then <previous>" }] },
      echo,
    );
    expect(await p.run("spec.yaml -i topic=tides")).toMatchObject({ code: 0, stdout: "(then (on tides))\n" });
    expect(p.requests.map(({ body }) => body.messages.length)).toEqual([1, 1]);
    expect(statSync(p.path(p.journal())).mode & 0o077).toBe(0);
    expect(p.read(".wavework/.gitignore")).toBe("*\n");
  });

  test("prints the documented JSON, with an unknown price as null", async () => {
    const p = await staged(tasks({ a: {}, b: {} }), echo);
    const usage = { calls: 1, input_tokens: 10, cached_tokens: 0, output_tokens: 5, cost_usd: null };
    expect(await p.json("run spec.yaml")).toMatchObject({
      status: "done",
      output: { a: "(a)", b: "(b)" },
      waves: [["a", "b"]],
      distillates: [],
      tasks: { a: { status: "done", output: "(a)", attempts: 1, usage } },
      usage: { ...usage, calls: 2, input_tokens: 20, output_tokens: 10 },
    });
    expect((await p.run("run spec.yaml")).stdout).toBe("## a\n\n(a)\n\n## b\n\n(b)\n");
  });

  test("holds the next wave until every report is in, while an eager run does not", async () => {
    for (const [schedule, order] of [
      ["waves", "slow next"],
      ["eager", "next slow"],
    ]) {
      const [release, answered] = [latch(), []];
      const p = await staged(
        tasks({ slow: {}, quick: {}, next: { prompt: "next {tasks.quick.output}" } }),
        async ({ prompt }) => {
          if (prompt === "slow") await release.opened;
          answered.push(prompt.split(" ")[0]);
          return "ok";
        },
      );
      const running = p.start(`run spec.yaml --schedule ${schedule}`);
      await expect
        .poll(() => running.seen.stderr, { timeout: 20_000 })
        .toContain(schedule === "waves" ? "quick done" : "next done");
      release.open();
      expect((await running.ended).code).toBe(0);
      expect(answered.slice(1).join(" ")).toBe(order);
    }
  });

  test("starts the longest remaining path first when eager", async () => {
    const spec = {
      ...tasks({ x: {}, a: {}, b: { needs: "a" }, c: { needs: "b" }, d: { needs: "c" } }),
      limits: { concurrency: 1 },
    };
    const p = await staged(spec);
    await p.run("run spec.yaml --schedule eager");
    expect(p.requests.map(({ prompt }) => prompt.at(-1)).slice(0, 3)).toEqual(["a", "b", "c"]);
  });

  test("splits a large wave evenly, and keeps items within the concurrency", async () => {
    const p = await staged({ tasks: Array.from({ length: 10 }, () => ({ prompt: "x" })) });
    expect((await p.json("plan spec.yaml")).waves.map(({ length }) => length)).toEqual([5, 5]);

    let [active, peak] = [0, 0];
    const full = latch();
    const q = await staged(
      { limits: { concurrency: 3 }, tasks: [{ for_each: [1, 2, 3, 4, 5, 6, 7], prompt: "{item}" }] },
      async ({ prompt }) => {
        peak = Math.max(peak, ++active);
        if (active === 3) full.open();
        await full.opened;
        active--;
        return prompt;
      },
    );
    expect((await q.json("run spec.yaml")).output).toEqual(["1", "2", "3", "4", "5", "6", "7"]);
    expect(peak).toBe(3);
  });

  test("runs a join once, with every branch's report, and cuts a long one in plain sight", async () => {
    const spec = tasks({
      a: {},
      b: {},
      b2: { needs: "b" },
      join: { needs: ["a", "b2"] },
      whole: { prompt: "{tasks.a.output}" },
    });
    const p = await staged(spec, ({ prompt }) => (prompt === "a" ? "x".repeat(9000) : "short"));
    const { stderr } = await p.run("run spec.yaml");
    const joins = p.requests.filter(({ prompt }) => prompt.endsWith("join"));
    expect(joins).toHaveLength(1);
    expect(joins[0].prompt).toMatch(/x{8000}\n\[cut: 1000 more characters of 9000[\s\S]*task="b2">\nshort/);
    expect(p.requests.some(({ prompt }) => prompt === "x".repeat(9000))).toBe(true);
    expect(stderr).toContain("cut to 8000 characters");
  });

  test("caps the sum of the reports that a task is handed", async () => {
    const ids = Array.from({ length: 30 }, (_, n) => `t${n}`);
    const p = await staged(tasks({ ...Object.fromEntries(ids.map((id) => [id, {}])), join: { needs: ids } }), () =>
      "x".repeat(8000),
    );
    await p.run("run spec.yaml");
    expect(p.requests.at(-1).prompt.length).toBeLessThan(85_000);
    expect(p.requests.at(-1).prompt.match(/\[cut: /g)).toHaveLength(30);
  });

  test("passes typed outputs to conditions, items, chains and saved files", async () => {
    const schema = {
      type: "object",
      properties: { names: { type: "array", items: { type: "string" } } },
      required: ["names"],
    };
    const spec = tasks({
      scan: { schema },
      each: {
        prompt: undefined,
        for_each: "tasks.scan.output.names",
        chain: [{ prompt: "greet {item}" }, { run: "tr a-z A-Z", stdin: "{previous}" }],
        save: "out/{item}.txt",
      },
      never: { if: "contains(tasks.scan.output.names, 'cy')" },
      none: { for_each: [] },
    });
    const p = await staged(spec, ({ prompt }) =>
      prompt === "scan" ? 'Sure:\n```json\n{"names": ["al", "bo"]}\n```' : prompt,
    );
    expect((await p.json("run spec.yaml")).output).toEqual({ each: ["GREET AL", "GREET BO"], never: "", none: [] });
    expect(p.read("out/bo.txt")).toBe("GREET BO");
  });

  test("takes the files that .gitignore hides only when no other matches", async () => {
    const tasks = ["data/*", "src/*"].map((files) => ({ for_each: { files }, run: ["echo", "{item.name}"] }));
    const p = project({
      "spec.yaml": { tasks },
      ".gitignore": "data/\n*.log\n",
      "data/a": "",
      "data/.env": "",
      "src/b": "",
      "src/c.log": "",
    });
    expect(Object.values((await p.json("run spec.yaml")).output)).toEqual([["a"], ["b"]]);
  });

  test("takes files as items", async () => {
    const p = await staged({ tasks: [{ for_each: { files: "d/*.md" }, prompt: "{item.name}:{item.text}" }] }, echo, {
      "d/b.md": "B",
      "d/a.md": "\ufeffA",
    });
    expect((await p.json("run spec.yaml")).output).toEqual(["(a.md:A)", "(b.md:B)"]);
  });
});

describe("failure", () => {
  test("stops only its dependants, however distant, unless their condition says otherwise", async () => {
    const spec = tasks({
      bad: { prompt: "FAIL" },
      good: {},
      child: { needs: "bad" },
      tidy: { needs: "child", if: "always()" },
      beyond: { needs: ["tidy", "good"] },
      alarm: { needs: "child", if: "failure()" },
      quiet: { needs: "good", if: "failure()" },
      after: { needs: "quiet" },
      join: { needs: ["good", "quiet"], prompt: "[{tasks.quiet.output}]" },
    });
    const p = await staged({ ...spec, output: "{tasks.good.output}" }, echo);
    const result = await p.json("run spec.yaml");
    expect(result).toMatchObject({ code: 1, status: "failed", output: "(good)" });
    const [done, skipped] = ["done", "skipped"];
    expect(statuses(result)).toEqual({
      bad: "failed",
      good: done,
      child: skipped,
      tidy: done,
      beyond: skipped,
      alarm: done,
      quiet: skipped,
      after: skipped,
      join: done,
    });
    expect(result.tasks.beyond.reason).toBe("bad failed");
    expect(result.tasks.join.output).toMatch(/\[\]\)$/);
  });

  test("starts nothing new under --fail-fast", async () => {
    const p = await staged(
      { ...tasks({ bad: { prompt: "FAIL" }, b: {}, c: { needs: "bad" } }), limits: { concurrency: 1, wave_size: 8 } },
      echo,
    );
    const result = await p.json("run spec.yaml --fail-fast");
    expect(result.code).toBe(1);
    expect(statuses(result)).toEqual({ bad: "failed", b: "pending", c: "skipped" });
    expect(p.requests).toHaveLength(1);
  });

  test("keeps the reports of siblings and of other items", async () => {
    const spec = tasks({
      stuck: { timeout: 0.3, retries: 0 },
      items: { for_each: ["a", "FAIL", "c"], prompt: "{item}" },
      fine: {},
    });
    const p = await staged(spec, (request) => (request.prompt === "stuck" ? undefined : echo(request)));
    expect((await p.json("run spec.yaml")).tasks).toMatchObject({
      stuck: { status: "failed", reason: "timed out after 0.3 s" },
      items: { status: "failed", output: ["(a)", null, "(c)"], reason: expect.stringContaining("items[1] (FAIL)") },
      fine: { status: "done" },
    });
  });

  test.each([
    ["empty", " \n"],
    ["cut off", { text: "half", finish: "length" }],
    ["refused", { text: "", finish: "content_filter" }],
  ])("an answer that is %s is retried with the reason, and never flows on", async (word, reply) => {
    const p = await staged({ tasks: [{ prompt: "a" }, { prompt: "{previous}" }] }, () => reply);
    const { code, tasks } = await p.json("run spec.yaml");
    expect(code).toBe(1);
    expect(tasks["task-1"].attempts).toBe(2);
    expect(tasks["task-2"].status).toBe("skipped");
    expect(tasks["task-1"].reason).toContain(word);
    expect(p.requests.map(({ prompt }) => prompt.includes(word))).toEqual([false, true]);
  });

  test("a field that an answer lacks fails the task that reads it, before any call", async () => {
    const p = await staged(
      tasks({ a: { schema: { type: "object" } }, b: { prompt: "{tasks.a.output.gone}" } }),
      () => "{}",
    );
    expect((await p.json("run spec.yaml")).tasks.b).toMatchObject({
      status: "failed",
      reason: expect.stringContaining("gone"),
    });
    expect(p.requests).toHaveLength(1);
  });
});

describe("set-up", () => {
  test.each([
    ["run spec.yaml", /"topic"/],
    ["run spec.yaml -i topic", /NAME=VALUE/],
    ["run spec.yaml -i topic=a -i topic=b", /given twice/],
    ["run spec.yaml -f topic=nowhere.txt", /no such file/],
    ["run spec.yaml -i topic=a --workspace nowhere", /not a folder/],
    ["run spec.yaml -i topic=a --tokens lots", /number above 0/],
    ["run spec.yaml -i topic=a --record spec.yaml", /would overwrite/],
    ["run spec.yaml -i topic=a --cost-usd 1", /price .* is unknown/],
    ["run spec.yaml -i topic=a --provider groq", /GROQ_API_KEY/],
    ["run missing.yaml", /no such file/],
    ["resume", /there is no run/],
    ["frobnicate", /unknown command/],
  ])("`%s` exits 2 with nothing spent or stored", async (command, message) => {
    const p = await staged({ inputs: { topic: {} }, tasks: [{ prompt: "{inputs.topic}" }] });
    const { code, stdout, stderr } = await p.run(command);
    expect(code).toBe(2);
    expect(stdout).toBe("");
    expect(p.requests).toHaveLength(0);
    expect(existsSync(p.path(".wavework"))).toBe(false);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  test.each(["../out.txt", "spec.yaml", "."])("a save to %s is refused before its task is paid for", async (path) => {
    const p = await staged({ inputs: { to: {} }, tasks: [{ prompt: "a", save: "{inputs.to}" }] });
    expect(await p.run(`run spec.yaml -i to=${path}`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("would save to"),
    });
  });

  test("a variable that a later task needs is missed before the first is paid for", async () => {
    const p = await staged({
      tasks: [{ prompt: "a" }, { needs: "task-1", run: "true", env: { T: { env: "DEPLOY_TOKEN" } } }],
    });
    expect(await p.run("run spec.yaml")).toMatchObject({ code: 2, stderr: expect.stringContaining("DEPLOY_TOKEN") });
    expect(p.requests).toEqual([]);
  });

  test("plan counts calls, estimates cost and runs nothing, with no key", async () => {
    const p = project({
      "spec.yaml": { tasks: [{ run: "touch ran" }, { for_each: [1, 2], prompt: "{item}", done_when: "ok" }] },
    });
    expect((await p.run("plan spec.yaml")).stdout).toMatch(/3 model calls.*Roughly \$0\.0\d/);
    expect((await p.run("plan spec.yaml --mermaid")).stdout).toMatch(/^flowchart/);
    expect(existsSync(p.path("ran"))).toBe(false);
  });
});

test("a recorded run plays again with no model, labelled as scripted", async () => {
  const spec = {
    specialists: { r: { tools: ["read"] } },
    tasks: [{ id: "a", specialist: "r", for_each: ["x", "y"], prompt: "{item}", done_when: "ok" }],
  };
  const p = await staged(spec, ({ format, results, prompt }) => {
    if (format) return { json: { verdicts: ["a[0]", "a[1]"].map((task) => ({ task, pass: true, reason: "" })) } };
    return results.length ? `${prompt} read` : { tools: [{ name: "read", input: { path: "spec.yaml" } }] };
  });
  const live = await p.json("run spec.yaml --record replies.yaml");
  const played = await p.json("run spec.yaml --replies replies.yaml");
  expect(played).toMatchObject({ code: 0, output: live.output, scripted: true, usage: { calls: 5 } });
  expect(played.stderr).toContain("scripted");
  expect(p.requests).toHaveLength(5);

  p.write({ "replies.yaml": { tasks: { "a[1]": ["only one"] } } });
  expect((await p.json("run spec.yaml --replies replies.yaml")).tasks.a.reason).toContain(
    "no reply left under tasks.a[0]",
  );
});
