// What people open a report for.
import { expect, test } from "vitest";
import { EVAL, evaluation, right } from "../evaluation/support.ts";
import { samples } from "../material/support.ts";
import { latch, modelServer } from "../support/model-server.ts";
import { project } from "../support/project.ts";
import { eventually, inEachBrowser, watch } from "./browser.ts";
import { storedRun, timedWaves } from "./journals.ts";

const APPROVED = { json: { approved: true, findings: [] } };

/** Runs a spec against a model that gives `answer`. */
async function ran(spec, answer, files = {}) {
  const { env } = await modelServer(answer);
  const run = project({ "spec.yaml": spec, ...files }, env);
  return { ...run, ...(await run.run("run spec.yaml")) };
}

inEachBrowser(({ open, visit }) => {
  test("read the answer: first, whole, rendered, with nothing live in it, and copied as written", async () => {
    const output = [
      "# Title\n\n| Name | Count |\n|---|--:|\n| a | 1 |",
      "[good](https://example.com/a) README.md [bad](javascript:alert(1)) [file](file:///etc/hosts) [data](data:image/png;base64,AA)",
      '![chart](https://example.com/c.png) <img src="x"> <script>alert(2)</script>',
      `${"A long paragraph. ".repeat(500)}The end.`,
    ].join("\n\n");
    const { page, stage } = await open(storedRun([[1, { type: "run_ended", status: "done", output }]]));
    const answer = page.locator(".answer .prose");
    expect(await answer.locator("h1").innerText()).toBe("Title");
    expect(await answer.getByRole("cell", { name: "1" }).evaluate((cell) => getComputedStyle(cell).textAlign)).toBe(
      "right",
    );
    expect(await answer.locator("a").evaluateAll((links) => links.map(({ href }) => href))).toEqual([
      "https://example.com/a",
      "https://example.com/c.png",
    ]);
    expect(await answer.locator("img, script").count()).toBe(0);
    expect(await stage()).toMatch(/<script>alert\(2\)<\/script>[\s\S]*The end\./);
    expect((await answer.boundingBox()).width).toBe(720);

    await page.getByRole("button", { name: "Copy the result" }).click();
    await page.getByText("Copied").waitFor();
    await page.evaluate(() =>
      addEventListener("paste", (event) => (window.pasted = event.clipboardData.getData("text"))),
    );
    await page.getByRole("searchbox").press("ControlOrMeta+v");
    await eventually(() => page.evaluate(() => window.pasted)).toBe(output);
  });

  test("read the text that Markdown would drop: definitions of links, and cells beyond a table's header", async () => {
    const output = [
      "See [the tides][t].",
      "[1]: https://example.com/s\n[t]: https://example.com/t",
      "> | Name | Type |\n> |---|---|\n> | a \\| b | `x | y` | z |\n> c | d",
    ].join("\n\n");
    const { page } = await open(storedRun([[1, { type: "run_ended", status: "done", output }]]));
    const answer = page.locator(".answer .prose");
    expect(await answer.innerText()).toContain("1: https://example.com/s");
    expect(await answer.getByRole("link", { name: "the tides" }).getAttribute("href")).toBe("https://example.com/t");
    expect(await answer.locator("td").allInnerTexts()).toEqual(["a | b", "x | y | z", "c", "d"]);
  });

  test("read a list of results, each under its item, with relative links as their text", async () => {
    const tasks = [{ id: "translate", for_each: ["intro.md", "usage.md"], prompt: "{item}" }];
    const { page, stage } = await open(
      await ran({ tasks }, () => "See [the top](#top) and [more](//example.com/a.md)."),
    );
    expect(await stage()).toMatch(/intro\.md\s+See the top and more\.\s+1\s+usage\.md/);
    expect(await page.locator(".answer [href]").count()).toBe(0);
  });

  test("follow rounds of rework without opening each attempt, and with every tab still in sight", async () => {
    const tasks = [
      { id: "plan", prompt: "Plan.", check: { contains: "good" } },
      { id: "go", specialist: "approval", needs: "plan", prompt: "Ship it?", redo: "plan" },
    ];
    const answers = ["bad", "good", "good and short"];
    const run = await ran({ tasks }, () => answers.shift());
    await run.run("resume --reject go --comment Shorter");
    const { page } = await open(run, { hash: "#task=plan", viewport: { width: 1000, height: 800 } });
    expect(await page.locator(".attempt > summary").allInnerTexts()).toEqual([
      expect.stringMatching(/not accepted[\s\S]*contains: good/),
      expect.stringMatching(/sent back[\s\S]*Shorter/),
      expect.stringMatching(/Attempt 3\s+round 2/),
    ]);
    expect(await page.getByRole("tablist").evaluate((tabs) => tabs.scrollWidth - tabs.clientWidth)).toBe(0);
  });

  test("see which variant of an evaluation did worse than in the baseline", async () => {
    let wrongOn = ["small"];
    const p = await evaluation({
      cases: 1,
      answer: (request) => (wrongOn.includes(request.body.model) ? "no" : right(request)),
    });
    await p.run(`${EVAL} --tier fast --tier balanced`);
    wrongOn = ["small", "middle"];
    await p.run(`${EVAL} --tier fast --tier balanced --baseline latest`);
    const { page } = await open(p);
    expect(await page.locator(".case h3").allInnerTexts()).toEqual(["fast", "balanced · worse than in the baseline"]);
  });

  test("a command's result is shown as it was printed, less its colour codes", async () => {
    const run = await ran({ tasks: [{ id: "print", run: String.raw`printf '# a \033[31m*b*\033[0m'` }] });
    const { page } = await open(run);
    expect(await page.locator(".answer .code").innerText()).toBe("# a *b*");
    expect((await run.run("show latest print")).stdout).toContain("# a *b*");
  });

  test("read what the supervisor kept, a line apart, and that the goal was met", async () => {
    const decision = { wave: "a", after: "", next: "continue", goal_met: true, reason: "All there." };
    const run = storedRun([
      ...timedWaves([[["a", 10]]]),
      [10, { type: "judged", verdicts: [], decision }],
      [10, { type: "distilled", wave: "a", text: "Fact: one\nDecided: two" }],
    ]);
    const { page, stage } = await open(run, { hash: "#tab=Supervision" });
    expect(await page.getByRole("listitem").allInnerTexts()).toEqual(["Fact: one", "Decided: two"]);
    expect(await stage()).toContain("goal met");
    expect(await stage()).not.toContain("continue");
  });

  test("find what held the run up: a slow check puts its task on the critical path", async () => {
    const check = { type: "checked", key: "k", check: "run: sleep", pass: true, reason: "" };
    const begun = timedWaves([
      [
        ["checked", 100],
        ["sibling", 1000],
      ],
    ]).slice(0, -1);
    const run = storedRun([
      ...begun,
      [7000, { ...check, task: "checked", ms: 6000 }],
      [9000, { ...check, ms: 2000 }],
      [9000, { type: "run_ended", status: "done" }],
    ]);
    const { task, stage } = await open(run, { hash: "#tab=Timeline" });
    expect(await stage()).toMatch(/Critical path, 8\.1s[\s\S]*Final checks\s+2\.0s[\s\S]*checked\s+6\.1s/);
    expect(await task("checked").locator(".verifying").getAttribute("title")).toBe("Checks and the judge: 6.0s");
    expect(await task("sibling").locator(".critical").count()).toBe(0);
  });

  test("find the 5 failures among 500 items, while they run and after", async () => {
    const held = latch();
    const { env } = await modelServer(({ prompt }) => {
      if (prompt.endsWith("37")) return { status: 400, error: { message: "no postcode" } };
      return prompt.endsWith("-499") ? held.opened : "imported";
    });
    const for_each = Array.from({ length: 500 }, (_, at) => `customer-${at}`);
    const tasks = [{ id: "import", for_each, prompt: "{item}", allow_failure: 5 }];
    const run = project({ "spec.yaml": { tasks } }, env);
    const running = run.start("run spec.yaml");
    await eventually(() => running.seen.stderr).toContain("Running");
    const { page, tab, task, stage, details } = await visit((await watch(run)).url);
    await eventually(() => task("import").innerText()).toMatch(/5 failed[\s\S]*494\/500 items/);
    held.open("imported");
    await eventually(() => task("import").innerText()).toContain("allowed");

    await task("import").click();
    const failure = String.raw`import\[\d*37\]\s+customer-\d*37\s+[\d.]+m?s\s+HTTP 400: no postcode.*\s+`;
    await eventually(details).toMatch(new RegExp(String.raw`5 failed\s+(${failure}){5}import\[0\]\s+customer-0`));
    await tab("Result");
    await page.getByText("5 failures").click();
    await eventually(stage).toMatch(new RegExp(`(${failure}){5}`));

    const box = page.getByRole("searchbox");
    await box.fill("postcode");
    await page.getByText("5 found").waitFor();
    await box.fill("customer-250");
    await page.locator(".matches").getByRole("button").click();
    await eventually(details).toMatch(/^import\[250\]\s+done/);
    await box.press("Escape");
    await eventually(() => box.inputValue()).toBe("");
    await page.reload();
    expect(await details()).toMatch(/^import\[250\][\s\S]*customer-250/);
    await box.press("Escape");
    await page.locator("aside").waitFor({ state: "detached" });
  });

  test("act on an approval, while the run goes on and once it has stopped, and see the round that it began", async () => {
    const held = latch();
    const { env } = await modelServer(({ prompt }) =>
      prompt === "slow" ? held.opened : `A **plan** of ${prompt.length}`,
    );
    const tasks = [
      { id: "plan", prompt: "Plan." },
      { id: "slow", prompt: "slow" },
      { id: "go", specialist: "approval", needs: "plan", prompt: "Ship it?", redo: "plan" },
    ];
    const run = project({ "spec.yaml": { tasks } }, env);
    const running = run.start("run spec.yaml --schedule eager");
    await eventually(() => running.seen.stderr).toContain("Running");
    const { page, tab, task, stage } = await visit(`${(await watch(run)).url}#tab=Result`);
    await eventually(stage).toMatch(/A plan of 5\s+Ship it\?\s+The run is still going[\s\S]*resume \S+ --approve go/);
    expect(await page.locator("header").innerText()).toContain("waiting for you");
    held.open("done");
    await eventually(stage).toContain("The run stopped");
    expect(await stage()).not.toContain("<report");

    const [, reject] = await page.locator(".command code").allInnerTexts();
    const [, ...words] = reject.replace("'WHAT SHOULD CHANGE'", "Shorter").split(" ");
    expect((await run.run(words)).code).toBe(3);
    await eventually(stage).toContain("go sent it back: Shorter");
    await tab("Graph");
    expect(await task("plan").innerText()).toContain("round 2");
    const [edge, from, to] = await Promise.all(
      [page.locator(".edges .redo"), task("go"), task("plan")].map((each) => each.boundingBox()),
    );
    expect(edge.x).toBeLessThan(to.x + to.width);
    expect(edge.x + edge.width).toBeGreaterThan(from.x);
  });

  test("see the cost: a priced provider's bars are shares of the money, with what caches saved", async () => {
    const tiers = {
      fast: { model: "small", price: { input: 1, output: 1, cached: 0.5 } },
      powerful: { model: "large", price: { input: 200, output: 250 } },
    };
    const tasks = [
      { id: "long", tier: "fast", prompt: "long" },
      { id: "dear", tier: "powerful", prompt: "dear" },
    ];
    const long = { prompt_tokens: 90_000, completion_tokens: 20_000, prompt_tokens_details: { cached_tokens: 20_000 } };
    const run = await ran({ tiers, tasks }, ({ prompt }) => ({
      text: "ok",
      usage: prompt === "long" ? long : { prompt_tokens: 1000, completion_tokens: 400 },
    }));
    const { page, task, stage } = await open(run, { hash: "#tab=Cost" });
    expect(await page.locator("header").innerText()).toMatch(/22% cached[\s\S]*\$0\.4000/);
    expect(await stage()).toContain("Prompt caches saved $0.0100");
    expect(await task("dear").innerText()).toMatch(/75%[\s\S]*\$0\.3000/);
    const widthOf = async (name) => (await task(name).locator(".span").boundingBox()).width;
    expect((await widthOf("dear")) / (await widthOf("long"))).toBeCloseTo(3);
  });

  test("see which calls were reused", async () => {
    const run = await ran({ reuse: true, tasks: [{ id: "a", prompt: "Go." }] });
    await run.run("run spec.yaml");
    const { stage, details } = await open(run, { hash: "#tab=Cost&task=a" });
    expect(await stage()).toContain("Stored replies answered 1 call");
    expect(await details()).toMatch(/Attempt 1\s+1 reused/);
  });

  test("see why a retry failed: the check's lines once, after the claim, in a fixed font and with no colour codes", async () => {
    const check = { run: "sh test.sh" };
    const run = await ran({ tasks: [{ id: "fix", prompt: "Fix it.", retries: 2, check }] }, () => "All pass.", {
      "test.sh": String.raw`for n in $(seq 35); do printf '\033[31mFAIL\033[0m case %s\n' $n; done; exit 1`,
    });
    expect(run.stderr).toContain("FAIL case 35");
    const { page, stage, details } = await open(run);
    expect(await stage()).toMatch(/The run failed[\s\S]*wavework resume/);
    await page.getByRole("button", { name: /fix/ }).click();
    expect((await details()).match(/All pass|FAIL case 20/g)).toEqual(["All pass", "FAIL case 20"]);
    const font = await page
      .locator("aside")
      .getByText("FAIL case 20")
      .evaluate((text) => getComputedStyle(text).fontFamily);
    expect(font).toContain("monospace");

    await page.getByRole("button", { name: "Show the whole reason" }).click();
    await eventually(details).toMatch(/Reason[\s\S]*FAIL case 35[\s\S]*Attempt 1/);
  });

  test("see each item's own changes, those that were left out too", async () => {
    const check = { contains: "good" };
    const task = { id: "edit", specialist: "executor", for_each: ["good", "bad"], prompt: "Do {item}", check };
    const run = await ran({ tasks: [{ ...task, retries: 0, allow_failure: 1 }] }, ({ prompt, results }) => {
      const item = /^Do (\w+)/m.exec(prompt)?.[1];
      if (!item || prompt.includes("diff --git")) return APPROVED;
      return results.length
        ? item
        : { tools: [{ name: "write", input: { path: `${item}.txt`, content: `${item}\n` } }] };
    });
    const { page, details } = await open(run, { hash: "#tab=Changes&task=edit[1]" });
    expect(await details()).toContain("changes not merged");
    expect(await page.locator("aside .added code").allInnerTexts()).toEqual(["bad"]);
    expect(await page.locator(".stage .added code").allInnerTexts()).toEqual(["good"]);
  });

  test("see the picture that a model was shown", async () => {
    const tasks = [{ id: "look", attach: "bill.png", prompt: "Read it." }];
    const { page } = await open(await ran({ tasks }, undefined, { "bill.png": samples["courier.png"] }), {
      hash: "#task=look",
    });
    await eventually(() => page.getByAltText("bill.png").evaluate((image) => image.naturalWidth)).toBe(420);
  });

  test("see a batch's rows, in the report's style", async () => {
    const { env } = await modelServer(({ prompt }) => (prompt === "bad" ? { status: 400 } : "<img src=x>"));
    const spec = { inputs: { word: {} }, tasks: [{ prompt: "{inputs.word}" }] };
    const run = project({ "spec.yaml": spec, "rows.csv": "word\ngood\nbad\n" }, env);
    await run.run("fanout spec.yaml --items rows.csv --wait");
    const { page } = await open(run, { viewport: { width: 360, height: 700 } });
    expect(await page.locator("body").innerText()).toMatch(
      /wavework resume[\s\S]*Failed: 1[\s\S]*bad[\s\S]*<img src=x>/,
    );
    expect(await page.locator(".figures").evaluate((figures) => getComputedStyle(figures).display)).toBe("grid");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  });
});
