import { describe, expect, test } from "vitest";
import { approval, approvalTask, badRequest, call, isReview, outOfQuota, staged } from "../support/answers.ts";
import { findProgram } from "../support/programs.ts";

const numbers = (count) => Array.from({ length: count }, (_, index) => index);

test("a long list is begun a part at a time, so a task beside it doesn't wait for all of it", async () => {
  const tasks = [
    { id: "each", for_each: numbers(400), prompt: "item {item}" },
    { id: "beside", for_each: numbers(200), prompt: "beside {item}" },
  ];
  const p = await staged({ tasks }, ({ prompt }) => prompt);
  const { output } = await p.json("run spec.yaml");
  expect(output.each).toEqual(numbers(400).map((item) => `item ${item}`));
  expect(p.requests).toHaveLength(600);
  const sent = p.requests.map(({ prompt }) => prompt);
  expect(sent.indexOf("beside 199")).toBeLessThan(sent.indexOf("item 399"));
});

describe("a task that needs a for_each", () => {
  const tasks = [
    { id: "each", for_each: numbers(200), prompt: "item {item}" },
    { id: "sum", needs: "each", prompt: "Sum up." },
  ];
  const long = ({ prompt }) => (prompt.startsWith("item") ? `${prompt}: ${"x".repeat(1000)}` : "Summed.");

  test("is handed a fair share of every item's report", async () => {
    const p = await staged({ tasks }, long);
    await p.run("run spec.yaml");
    const shares = [...p.requests.at(-1).prompt.matchAll(/<report task="each\[(\d+)\]">\n(item \1: x+)\n\[cut/g)];
    expect(shares.map(([, item]) => Number(item))).toEqual(numbers(200));
    expect(new Set(shares.map(([, , text]) => text.length))).toEqual(new Set([400]));
  });

  test("can read the rest of one item", async () => {
    const reading = tasks.with(1, { ...tasks[1], specialist: "researcher" });
    const p = await staged({ tasks: reading }, (request) =>
      request.prompt.startsWith("item")
        ? long(request)
        : (request.results[0] ?? call("read_report", { task: "each[199]" })),
    );
    expect((await p.json("run spec.yaml")).output).toBe(`item 199: ${"x".repeat(1000)}`);
  });

  test("the run, show, --json and the report all tell of the cut", async () => {
    const p = await staged({ tasks }, long);
    const { stderr, notices } = await p.json("run spec.yaml");
    await p.run("report -o r.html");
    for (const text of [stderr, notices.join(), (await p.run("show")).stdout, p.read("r.html")]) {
      expect(text).toContain("sum was handed reports cut to 400 characters");
    }
  });

  test("a batch tells of it once, and still does after a resume", async () => {
    const spec = {
      inputs: { word: {} },
      limits: { context_chars: 50 },
      tasks: tasks.with(0, { ...tasks[0], for_each: [1, 2] }),
    };
    const p = await staged(spec, long, { "rows.txt": "a\nb\nc\n" });
    const { stderr } = await p.run("fanout spec.yaml --items rows.txt --wait");
    expect(stderr.match(/reports cut to 50/g)).toHaveLength(1);
    expect((await p.json("resume --wait")).notices).toEqual([expect.stringContaining("reports cut to 50")]);
  });
});

describe("items that fail", () => {
  const for_each = ["apple", { name: "pear" }, "plum"];
  const answer = ({ prompt }) => (prompt === "plum" ? "Fine." : call("give_up", { reason: `no ${prompt} here` }));
  const spec = { tasks: [{ id: "find", specialist: "researcher", for_each, prompt: "{item}" }] };

  test("are each named in --json, by value and with the reason", async () => {
    const p = await staged(spec, answer);
    expect((await p.json("run spec.yaml")).tasks.find.failed_items).toEqual([
      { item: 0, value: "apple", reason: "gave up: no apple here" },
      { item: 1, value: { name: "pear" }, reason: 'gave up: no {"name":"pear"} here' },
    ]);
  });

  test.each(["run spec.yaml", "run spec.yaml --quiet", "show"])("are each named by %s", async (command) => {
    const p = await staged(spec, answer);
    await p.run("run spec.yaml");
    const { stdout, stderr } = await p.run(command);
    expect(stdout + stderr).toContain("find[0] (apple): gave up: no apple here");
    expect(stdout + stderr).toContain('find[1] ({"name":"pear"}): gave up');
  });

  test("are all named in the terminal when there are sixty", async () => {
    const p = await staged({ tasks: [{ ...spec.tasks[0], for_each: numbers(60) }] }, answer);
    const { stderr } = await p.run("run spec.yaml");
    expect(numbers(60).filter((item) => !stderr.includes(`find[${item}] (${item}): gave up`))).toEqual([]);
  });
});

test("a for_each that matches only ignored files doesn't reach into node_modules", async () => {
  const spec = { tasks: [{ for_each: { files: "./**/*.md" }, prompt: "sum {item.text}" }] };
  const { json, requests } = await staged(spec, undefined, {
    ".gitignore": "node_modules\n",
    "node_modules/x/a.md": "x",
  });
  const result = await json("run spec.yaml");
  expect(result.status).toBe("done");
  expect(result.notices).toEqual(["task-1: no file matches ./**/*.md"]);
  expect(requests).toHaveLength(0);
});

test.skipIf(!findProgram("bwrap"))("the run's own edits to for_each files don't make it pay again", async () => {
  const p = await staged(
    {
      tasks: [
        {
          id: "w",
          specialist: "executor",
          for_each: { files: "src/*.txt" },
          prompt: "Improve {item.path}\n{item.text}",
        },
        approvalTask({ needs: "w" }),
      ],
    },
    (r) =>
      isReview(r)
        ? approval
        : r.results.length
          ? "did it"
          : call("shell", { command: `echo more >> ${/Improve (\S+)/.exec(r.prompt)[1]}` }),
    { "src/a.txt": "a\n", "src/b.txt": "b\n" },
  );
  expect((await p.json("run spec.yaml")).code).toBe(3);
  const paid = p.requests.length;
  const r = await p.json("resume --approve ok");
  expect(r.code).toBe(0);
  expect(p.requests.length - paid).toBe(0);
  expect(p.read("src/a.txt")).toBe("a\nmore\n");
});

test("saved outputs don't become new items", async () => {
  const p = await staged(
    {
      tasks: [
        { id: "t", for_each: { files: "*.md" }, prompt: "Translate {item.text}", save: "fr-{item.name}" },
        approvalTask({ needs: "t" }),
      ],
    },
    undefined,
    { "a.md": "a", "b.md": "b" },
  );
  await p.json("run spec.yaml");
  const r = await p.json("resume --approve ok");
  expect(r.code).toBe(0);
  expect(p.requests).toHaveLength(2);
});

test("a failed item of a task that was cut short is retried on resume", async () => {
  let down = true;
  const p = await staged(
    { limits: { concurrency: 1 }, tasks: [{ id: "t", for_each: ["x", "y"], prompt: "{item}" }] },
    (r) => (!down ? "ok" : r.prompt === "x" ? badRequest : outOfQuota),
  );
  expect((await p.json("run spec.yaml")).code).toBe(3);
  down = false;
  expect((await p.json("resume")).reason).toBe(null);
});
