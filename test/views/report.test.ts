import { statSync } from "node:fs";
import { get } from "node:http";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { latch, modelServer } from "../support/model-server.ts";
import { findProgram } from "../support/programs.ts";
import { project } from "../support/project.ts";
import { CROSSED, everyField, storedRun, timedWaves } from "./journals.ts";

const executablePath = findProgram("chromium");
const eventually = (read) => expect.poll(read, { timeout: 20_000 });

async function watch(run) {
  const watcher = run.start("report --watch");
  await eventually(() => watcher.seen.stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\w-]{36}\/\n$/);
  return { ...watcher, url: watcher.seen.stdout.trim() };
}

test("by default the report goes into the run's folder, for its owner only", async () => {
  const run = storedRun(timedWaves(CROSSED));
  const { code, stdout } = await run.run("report");
  expect({ code, stdout }).toEqual({ code: 0, stdout: `${run.path(".wavework/runs/stored/report.html")}\n` });
  expect(statSync(stdout.trim()).mode & 0o777).toBe(0o600);
  expect((await run.run("report stored -o new/folder/r.html")).code).toBe(0);
  expect(run.read("new/folder/r.html")).toBe(run.read(".wavework/runs/stored/report.html"));
});

test("a secret of the run is not in the report's diff, though the report's own process doesn't know it", async () => {
  const key = "sk-live-4f9a8b7c6d5e4f3a2b1c";
  const replies = [
    { tools: [{ name: "read", input: { path: "settings.txt" } }] },
    { tools: [{ name: "edit", input: { path: "settings.txt", old: "slow", new: "fast" } }] },
    "Done.",
    { json: { approved: true, findings: [] } },
  ];
  const { env } = await modelServer(() => replies.shift());
  const spec = { tasks: [{ specialist: "executor", prompt: "Speed it up." }] };
  const run = project({ "settings.txt": `token ${key}\nslow\n`, "spec.yaml": spec });
  expect((await run.run("run spec.yaml", { env: { ...env, OPENAI_API_KEY: key } })).code).toBe(0);
  await run.run("report -o r.html");
  expect(run.read("r.html").includes(" token [redacted]\\n-slow\\n+fast")).toBe(true);
  expect(run.read("r.html").includes(key)).toBe(false);
});

test.each([
  ["report other", 'no run "other"'],
  ["report -o .wavework", "cannot write the report to .wavework"],
  ["report --watch -o r.html", "writes no file"],
])("%s is refused", async (args, message) => {
  const { code, stderr } = await storedRun(timedWaves(CROSSED)).run(args);
  expect(code).toBe(2);
  expect(stderr).toContain(message);
});

test("--watch answers only its own address and path, and ends on Ctrl-C", async () => {
  const { url, child, ended } = await watch(storedRun(timedWaves(CROSSED)));
  const ask = (path, options = {}) =>
    new Promise((resolve) => get(new URL(path, url), options, (response) => resolve(response.resume())));
  const { statusCode, headers } = await ask("data");
  expect(statusCode).toBe(200);
  expect((await ask("data", { headers: { "if-none-match": headers.etag } })).statusCode).toBe(304);
  expect((await ask("data", { headers: { host: "rebound.example" } })).statusCode).toBe(403);
  expect((await ask("data", { method: "DELETE" })).statusCode).toBe(405);
  for (const path of ["/", "/data", "events.jsonl"]) expect((await ask(path)).statusCode).toBe(404);
  child.kill("SIGINT");
  expect((await ended).code).toBe(0);
});

describe.skipIf(!executablePath)("in Chromium", () => {
  let browser = null;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath });
  });
  afterAll(() => browser.close());

  /** Fails the test on any error, dialog, blocked content or request for anything else. */
  async function visit(url, options = {}) {
    const page = await browser.newPage({ viewport: { width: 1400, height: 800 }, ...options });
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("dialog", (dialog) => problems.push(dialog.message()));
    page.on("console", (message) => problems.push(message.text()));
    page.on("request", (request) => request.url().startsWith(url) || problems.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(problems).toEqual([]);
    });
    await page.goto(url);
    return {
      page,
      tab: (name) => page.getByRole("tab", { name }).click(),
      task: (name) => page.getByRole("option").filter({ has: page.getByTitle(name, { exact: true }) }),
      details: () => page.locator("aside").innerText(),
      stage: () => page.getByRole("tabpanel").innerText(),
    };
  }

  async function open(run, options) {
    const { stdout, stderr } = await run.run("report");
    expect(stderr).toBe("");
    return visit(pathToFileURL(stdout.trim()).href, options);
  }

  async function unfold(page) {
    const closed = page.locator("details:not([open]) > summary");
    while (await closed.count()) await closed.first().click();
  }

  test("hostile text in every field stays text", async () => {
    const text = `</script></style><!--<script>alert(1)</script><img src=x onerror=alert(2)>"'&amp;$&\u202e`;
    const { page, tab } = await open(everyField(text));
    let seen = "";
    for (const name of ["Timeline", "Supervision", "Cost", "Graph"]) {
      await tab(name);
      seen += await page.locator("#app").textContent();
    }
    await page.getByRole("option").click();
    await unfold(page);
    await page.getByText("tool-output:").waitFor();
    seen += await page.locator("#app").textContent();

    const fields = `name goal input value result run-reason notice specialist tier model prompt feedback thought
      tool arguments tool-output command output file check check-reason criteria verdict decision distillate
      task-reason reviewer finding`.split(/\s+/);
    for (const field of fields) expect(seen).toContain(`${field}:${text.replace("\u202e", "\ufffd")}`);
    expect(await page.locator("img").count()).toBe(0);
    expect(await page.locator("script").count()).toBe(2);
  });

  test("the timeline marks the critical path and the waits at barriers", async () => {
    const { page, tab, task, stage } = await open(storedRun(timedWaves(CROSSED)));
    await tab("Timeline");
    expect(await stage()).toMatch(/Critical path, 11\.0s[\s\S]*7\.0s lost/);
    const critical = page.getByRole("option").filter({ has: page.locator(".critical") });
    expect(await critical.locator(".name").allInnerTexts()).toEqual(["slow-start", "quick-end"]);
    expect(await task("quick-start").locator(".wait").getAttribute("title")).toBe("Waiting at the barrier: 9.0s");
    const track = await task("slow-end").locator(".track").boundingBox();
    const bar = await task("slow-end").locator(".work").boundingBox();
    expect((bar.x - track.x) / track.width).toBeCloseTo(10 / 18);
    expect(bar.width / track.width).toBeCloseTo(8 / 18);
  });

  test("the keyboard reaches every task and tab, and a reload keeps the place", async () => {
    const { page, details, stage } = await open(storedRun(timedWaves(CROSSED)));
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await press("Tab", "Tab", "Tab", "Tab", "ArrowDown", "ArrowDown", "ArrowRight");
    await eventually(details).toContain("Report of slow-end");
    await press("Escape");
    await eventually(details).toContain("The result");
    await press("/", "Shift+Tab", "ArrowRight", "/", "q", "Enter");
    await eventually(details).toContain("Report of quick-start");
    expect(await stage()).not.toContain("slow-");
    await eventually(() => page.url()).toContain("task=quick-start");
    await page.reload();
    expect(await details()).toContain("Report of quick-start");
    expect(await stage()).toContain("Critical path");
  });

  test("it follows the system's dark mode, switches, and fits a phone", async () => {
    const { page } = await open(storedRun(timedWaves(CROSSED)), {
      colorScheme: "dark",
      viewport: { width: 380, height: 700 },
    });
    const lightness = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
    expect(await lightness()).toBeLessThan(40);
    await page.getByRole("button", { name: /light and dark/ }).click();
    expect(await lightness()).toBeGreaterThan(200);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(380);
  });

  test("of 10,000 tasks it draws only those in sight, and finds any", async () => {
    const waves = Array.from({ length: 200 }, (_, wave) =>
      Array.from({ length: 50 }, (_, row) => [`t${wave}-${row}`, 10 + row, ...(wave ? [`t${wave - 1}-${row}`] : [])]),
    );
    const { page, tab, task, details } = await open(storedRun(timedWaves(waves)));
    await page.getByRole("searchbox").fill("t199-49");
    await page.keyboard.press("Enter");
    await eventually(details).toContain("Report of t199-49");
    await page.getByRole("searchbox").fill("");
    for (const name of ["Graph", "Timeline", "Cost"]) {
      await tab(name);
      await task("t199-49").waitFor();
      expect(await page.locator("#app *").count()).toBeLessThan(2500);
    }
  });

  test("a real run's items, chain and nested spec, across a resume", async () => {
    let broken = true;
    const { env } = await modelServer(({ prompt }) => (broken && prompt === "fruit fig" ? " " : `about ${prompt}`));
    const run = project(
      {
        "inner.yaml": { tasks: [{ id: "deep", prompt: "inner work" }] },
        "spec.yaml": {
          limits: { retries: 0 },
          tasks: [
            { id: "each", for_each: ["apple", "fig"], prompt: "fruit {item}" },
            { id: "steps", chain: [{ prompt: "first" }, { prompt: "second {previous}" }] },
            { id: "outer", specialist: "spec", with: { path: "inner.yaml" } },
          ],
        },
      },
      env,
    );
    expect((await run.run("run spec.yaml")).code).toBe(1);
    broken = false;
    expect((await run.run("resume")).code).toBe(0);

    const { page, task, details } = await open(run);
    expect(await page.locator("header").innerText()).toMatch(/1 resume[\s\S]*Cost\s+unknown/);
    await task("each").click();
    await eventually(details).toMatch(/each\[0\]\s+about fruit apple\s+each\[1\]\s+about fruit fig/);
    await task("steps").click();
    await eventually(details).toMatch(/kept on resume[\s\S]*Step 1[\s\S]*Step 2[\s\S]*about second about first/);
    await task("outer").click();
    await page.getByRole("button", { name: "outer/deep" }).click();
    await eventually(details).toContain("about inner work");
    await task("outer/deep").waitFor();
  });

  test("a real writer's tool calls, review and diff", async () => {
    const content = "-- kept\n++ b/not-a-file\n<b>new</b>\n";
    const run = project({
      "notes.txt": "-- kept\n-- a/gone\n",
      "spec.yaml": { tasks: [{ id: "fix", specialist: "executor", prompt: "Fix the notes." }] },
      "replies.yaml": {
        tasks: {
          fix: [
            { tools: [{ name: "read", input: { path: "notes.txt" } }] },
            { tools: [{ name: "write", input: { path: "notes.txt", content } }] },
            "Fixed.",
          ],
        },
        review: [{ json: { approved: true, findings: [] } }],
      },
    });
    const { code, stderr } = await run.run("run spec.yaml --replies replies.yaml");
    expect(code).toBe(0);
    expect(stderr).toMatch(/Review 1 .*: approved[\s\S]*Changed 1 file: notes.txt\n.*wavework show \S+ --diff/);

    const { page, tab, task, stage, details } = await open(run);
    expect(await page.locator("header").innerText()).toContain("The replies are scripted");
    await task("fix").click();
    await eventually(details).toMatch(/read[\s\S]*write[\s\S]*Fixed\./);
    await tab("Supervision");
    expect(await stage()).toMatch(/Review 1\s+approved/);
    await tab("Changes");
    expect(await page.locator(".file summary code").allInnerTexts()).toEqual(["notes.txt"]);
    expect(await page.locator(".removed code").allInnerTexts()).toEqual(["-- a/gone"]);
    expect(await page.locator(".added code").allInnerTexts()).toEqual(["++ b/not-a-file", "<b>new</b>"]);
  });

  test("--watch follows a live run, keeping the selection and the scroll", async () => {
    const held = latch();
    const { env, requests } = await modelServer(({ prompt }) => (prompt === "job 39" ? held.opened : "quick"));
    const tasks = Array.from({ length: 40 }, (_, index) => ({ id: `t${index}`, prompt: `job ${index}` }));
    const run = project({ "spec.yaml": { limits: { concurrency: 40 }, tasks } }, env);
    const running = run.start("run spec.yaml");
    await eventually(() => requests.length).toBe(40);

    const { page, details } = await visit((await watch(run)).url);
    await page.getByRole("searchbox").fill("t39");
    await page.keyboard.press("Enter");
    await eventually(details).toMatch(/running[\s\S]*job 39/);
    const scroll = () => page.getByRole("listbox").evaluate((element) => element.scrollTop);
    await page.getByRole("listbox").evaluate((element) => element.scrollTo(0, 500));
    held.open("at long last");
    await running.ended;
    await eventually(details).toMatch(/^t39\s+done[\s\S]*at long last/);
    expect(await scroll()).toBe(500);
  });
});
