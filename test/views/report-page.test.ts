// Finding one's way around the report.
import { expect, test } from "vitest";
import { latch, modelServer } from "../support/model-server.ts";
import { project } from "../support/project.ts";
import { eventually, inEachBrowser, watch } from "./browser.ts";
import { CROSSED, everyField, storedRun, timedWaves } from "./journals.ts";

async function unfold(page) {
  const closed = page.locator("details:not([open]) > summary");
  while (await closed.count()) await closed.first().click();
}

inEachBrowser(({ open, visit }) => {
  test("hostile text in every field stays text", async () => {
    const text = `</script></style><!--<script>alert(1)</script><img src=x onerror=alert(2)>"'&amp;$&\u202e`;
    const { page, tab } = await open(everyField(text));
    await page.getByRole("button", { name: "Plain text" }).click();
    let seen = "";
    for (const name of ["Result", "Timeline", "Supervision", "Changes", "Cost", "Graph"]) {
      await tab(name);
      seen += await page.locator("#app").textContent();
    }
    await page.getByRole("option").click();
    await page.locator("aside").waitFor();
    await unfold(page);
    await page.getByText("tool-output:").waitFor();
    seen += await page.locator("#app").textContent();

    const fields = `name goal input value result run-reason notice specialist tier model prompt feedback thought
      tool arguments tool-output command output file check check-reason criteria verdict decision distillate
      task-reason reviewer finding`.split(/\s+/);
    const shown = text.replace("\u202e", "\ufffd");
    // A model's output is read as Markdown, in which `&amp;` is an ampersand.
    for (const field of fields)
      expect(seen).toContain(`${field}:${field === "output" ? shown.replace("&amp;", "&") : shown}`);
    expect(await page.locator("img").count()).toBe(0);
    expect(await page.locator("script").count()).toBe(2);
  });

  test("no character code in a result reorders its text", async () => {
    const output = "See &#x202e;txt.exe";
    const { page } = await open(storedRun([[1, { type: "run_ended", status: "done", output }]]));
    expect(await page.locator(".answer .prose").innerText()).toContain("See \ufffdtxt.exe");
  });

  test("a run that nothing supervised has no figure for that", async () => {
    const { page } = await open(storedRun([[1, { type: "run_ended", status: "done", output: "Done." }]]));
    expect(await page.locator("header").innerText()).not.toMatch(/supervision/i);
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
      for (const key of keys) {
        await page.keyboard.press(key);
        await page.evaluate(() => new Promise(requestAnimationFrame));
      }
    };
    await press("Tab", "Tab", "ArrowRight");
    await page.getByRole("listbox").waitFor();
    await press("Tab", "Tab", "ArrowDown", "ArrowDown", "ArrowRight");
    await eventually(details).toContain("Report of slow-end");
    await press("Escape");
    await page.locator("aside").waitFor({ state: "detached" });
    await press("/", "Shift+Tab", "ArrowRight", "/", "q", "Enter");
    await eventually(details).toContain("Report of quick-start");
    expect(await stage()).not.toContain("slow-");
    await eventually(() => page.url()).toContain("task=quick-start");
    await page.reload();
    expect(await details()).toContain("Report of quick-start");
    expect(await stage()).toContain("Critical path");
  });

  test("it follows the system's dark mode, and a reload keeps the reader's choice", async () => {
    const { page } = await open(storedRun(timedWaves(CROSSED)));
    const lightness = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
    expect(await lightness()).toBeLessThan(40);
    await page.getByRole("button", { name: /light and dark/ }).click();
    await page.reload();
    expect(await lightness()).toBeGreaterThan(200);
  });

  test("on a phone every tab is in sight, a task's details cover the page, and Back closes them", async () => {
    const viewport = { width: 360, height: 700 };
    const { page, tab, task, stage } = await open(storedRun(timedWaves(CROSSED)), { viewport });
    for (const control of [...(await page.getByRole("tab").all()), page.getByRole("searchbox")]) {
      const { x, width } = await control.boundingBox();
      expect(x + width).toBeLessThanOrEqual(360);
    }
    expect((await page.getByRole("searchbox").boundingBox()).width).toBeGreaterThan(200);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
    await tab("Cost");
    await task("slow-end").click();
    expect(await page.locator("aside").boundingBox()).toMatchObject({ x: 0, y: 0, height: 700 });
    await page.evaluate(() => history.back());
    await page.locator("aside").waitFor({ state: "detached" });
    expect(await stage()).toContain("By task");
    await page.evaluate(() => history.back());
    await eventually(stage).toContain("The result");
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

    const { page, tab, task, details } = await open(run);
    await tab("Graph");
    expect(await page.locator("header").innerText()).toMatch(/1 resume[\s\S]*Cost\s+unknown/);
    await task("each").click();
    await eventually(details).toMatch(
      /each\[0\]\s+apple\s+\S+s\s+about fruit apple\s+each\[1\]\s+fig\s+\S+s\s+about fruit fig/,
    );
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
    await tab("Graph");
    await task("fix").click();
    await eventually(details).toMatch(/read[\s\S]*write[\s\S]*Fixed\./);
    await page.keyboard.press("Escape");
    await tab("Supervision");
    expect(await stage()).toMatch(/Review 1\s+approved/);
    await tab("Changes");
    expect(await stage()).toMatch(/The review\s+approved[\s\S]*Changed 1 file: notes.txt[\s\S]*wavework undo/);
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
