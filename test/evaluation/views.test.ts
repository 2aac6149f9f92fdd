import { join } from "node:path";
import fc from "fast-check";
import { chromium } from "playwright-core";
import { build } from "rolldown";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { seeded, simulate, tiersAt } from "../../bench/support/simulated-tiers.mjs";
import { analyse } from "../../packages/core/src/evaluation/statistics/analyse.ts";
import { evaluationMarkdown } from "../../packages/core/src/views/evaluation/summary-markup.ts";
import { evaluationText } from "../../packages/core/src/views/evaluation/text.ts";
import { inlineBrowserCode } from "../../scripts/inline-browser-code.mjs";
import { findProgram } from "../support/programs.ts";
import { repository } from "../support/project.ts";
import { variant } from "../support/trials.ts";

const HOSTILE = '<img src=x onerror="alert(1)">\n\n# [a](b) \u001b[31m';
const text = (variants, options) => evaluationText(analyse(variants, options), { color: false });
const unwrapped = (variants, options) => text(variants, options).replace(/\s+/g, " ");
const ladderTrials = () => [variant("fast", "R*297 RX*2 W X*99 -"), variant("powerful", "R*380 X*20", 0.02)];

describe("in the terminal", () => {
  test("the table ends with the line to paste", () => {
    expect(text(ladderTrials())).toMatchInlineSnapshot(`
      "Variant           Passed   Rate  95% interval  Cost/1,000  vs first
      fast             298/399  74.7%    70.1–78.8%       $1.00
      powerful         380/400  95.0%    92.3–96.8%      $20.00  better
      Ladders, worked out from first attempts:
      fast → powerful  379/399  95.0%    92.2–96.8%       $6.01

      fast: 1 case unscored; 2 flaky cases (298, 299).
      Wrong first answers that the spec's own checks passed: fast 1 of 102 (<1%),
        powerful 0 of 20 (0%). Those that they rejected were not scored, and count as
        wrong.

      Use fast → powerful. It is the cheapest choice that is, with 95% confidence,
      within 2 points of every other variant. It costs 30% of what powerful does.

      Put this on each task of the spec that calls a model:
      tier: [fast, powerful]"
    `);
  });

  test("it says why there is no recommendation, and why the evaluation fails", () => {
    const fast = variant("fast", "P*10");
    expect(unwrapped([fast, variant("powerful", "P*10", 1)])).toMatch(
      /Can't tell which tier to use\..* About 190 cases like these would tell whether fast would do\.$/,
    );
    expect(unwrapped([fast, variant("powerful", "P*10", null)])).toContain("The cost of powerful is unknown");
    expect(unwrapped([fast, variant("powerful", "-*10")])).toContain("No case was scored for powerful.");
    const failing = unwrapped([variant(undefined, "F*8 P*2")], {
      minPass: 0.575,
      baseline: [variant(undefined, "P*9 -")],
    });
    expect(failing).toContain("a.yaml: the baseline scored 9 of its 10 cases.");
    expect(failing).toContain("✗ a.yaml passed 2/10, which is below the minimum of 57.5%.");
    expect(failing).toMatch(
      /✗ a.yaml is worse than the baseline: 88.9 points lower on the 9 cases that both scored\.$/,
    );
  });

  test("one failure in many never reads as 100%", () => {
    expect(text([variant("fast", "P*9999 F")])).toContain("9,999/10,000  99.9%");
  });

  test("of many ladders it shows four, and the recommended one among them", () => {
    const cheap = ["R*4000 X*1000", "R*4960 X*40"].map((cases, at) => variant(`t${at}`, cases, at + 1));
    const dear = [10, 20, 30].map((price) => variant(`t${price}`, "R*4990 X*10", price));
    expect(text([...cheap, ...dear])).toMatch(/\(4 of 20\):\nt0 → t1 +\d.*Use t0 → t1\./s);
  });

  test("any names fit in 80 columns, print no controls, and come back from the YAML", () => {
    const name = fc.oneof(fc.string({ minLength: 1, maxLength: 60 }), fc.constantFrom(HOSTILE, "true", "1.0", "a: b"));
    fc.assert(
      fc.property(name, name, (tier, spec) => {
        const variants = [{ ...variant("", "PPF*30 P*1200", 1, spec), tier: [tier] }, variant("other", "F*1230", 2)];
        const lines = text(variants, { baseline: variants }).split("\n");
        expect(lines.join("")).not.toContain("\u001b");
        expect(parse(lines.pop())).toEqual({ tier });
        expect(lines.filter((line) => line.length > 80)).toEqual([]);
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

test("the step summary has the same findings, and names stay text", () => {
  const [fast, powerful] = ladderTrials();
  const markdown = evaluationMarkdown(analyse([{ ...fast, tier: [HOSTILE] }, powerful]));
  expect(markdown).toContain('<td align="right">380/400</td>');
  expect(markdown).toMatch(/<pre>tier: \[.*, powerful\]<\/pre>/);
  expect(markdown.trimEnd()).not.toMatch(/<img|\n\s*\n/);
});

describe("the page", () => {
  let evaluationPage = null;
  beforeAll(async () => {
    // Bundled as the build does it, since the page holds its style sheets as text.
    const { output } = await build({
      input: join(repository, "packages/core/src/views/evaluation/page.ts"),
      write: false,
      platform: "node",
      plugins: [inlineBrowserCode()],
      output: { codeSplitting: false },
    });
    ({ evaluationPage } = await import(
      `data:text/javascript;base64,${Buffer.from(output[0].code).toString("base64")}`
    ));
  });

  async function pageOf(variants, words = "words") {
    const read = [];
    const answersTo = (index) =>
      variants.flatMap(({ cases }, at) =>
        cases[index].map(({ passed }, repeat) => {
          const outcome = passed ? { status: "passed" } : { status: "failed", reason: `why ${words}` };
          return { variant: at, repeat, row: 1, output: `answer ${words}`, ...outcome };
        }),
      );
    const facts = { name: words, id: "e1", status: "done", spentUsd: 1 };
    const html = await evaluationPage(analyse(variants), facts, (indexes) => {
      read.push(...indexes);
      return indexes.map((index) => ({ number: index + 1, values: { [words]: words }, answers: answersTo(index) }));
    });
    return { html, read };
  }

  test("regressions come first, only the cases shown are read, and it says what is left out", async () => {
    const { html, read } = await pageOf(
      [variant("a", "P*500 F P*150"), variant("b", "P*500 PPF F*150")],
      "x".repeat(9000),
    );
    expect(read).toHaveLength(111);
    const numbers = [...html.matchAll(/<b>Case (\d+)/g)].map(([, number]) => Number(number));
    expect(numbers).toEqual(read.map((index) => index + 1));
    expect([numbers[0], numbers[100], numbers[101]]).toEqual([502, 501, 1]);
    expect(html).toContain("These are the first 100, which leaves out 50.");
    expect(html).toMatch(/b · passed 2 of 3.*?2 times.*?failed.*?why x/s);
    expect(html).toContain("[cut: 7507 more characters");
  });

  test("unknown prices, free tiers and unscored variants give no broken figure", async () => {
    const pairs = [
      [variant("a", "P F", null), variant("b", "P P")],
      [variant("a", "R X", 0), variant("b", "R R", 0)],
      [variant("a", "R X", 0), variant("b", "R R", 1)],
      [variant("a", "- -"), variant("b", "P P")],
    ];
    const pages = await Promise.all(pairs.map(async (pair) => (await pageOf(pair)).html));
    for (const html of pages) expect(html).not.toMatch(/NaN|Infinity|undefined/);
    expect(pages.map((html) => html.match(/<circle/g).length)).toEqual([4, 4, 6, 2]);
    expect(pages[0]).toContain("A price is unknown, so cost is not shown");
    expect((await pageOf([variant("a", "-")])).html).not.toContain('class="plot');
  });

  const executablePath = findProgram("chromium");

  test.skipIf(!executablePath)("in Chromium, text stays text, nothing is loaded, and no labels overlap", async () => {
    const browser = await chromium.launch({ executablePath });
    onTestFinished(() => browser.close());
    const world = { tiers: tiersAt([0.7, 0.8, 0.82, 0.88, 0.9]), shared: 0.7, leak: 0.02 };
    const variants = simulate(world, { cases: 400 }, seeded(1));
    variants[0].tier = ["<img src=x>"];
    const { html } = await pageOf(variants, HOSTILE);
    const page = await browser.newPage();
    const problems = [];
    for (const event of ["request", "console", "dialog"]) page.on(event, () => problems.push(event));
    await page.setContent(html);
    expect(await page.locator("img, script, a").count()).toBe(0);
    expect(await page.locator(".reason").first().textContent()).toContain('why <img src=x onerror="alert(1)">');
    for (const width of [1280, 375]) {
      await page.setViewportSize({ width, height: 900 });
      const boxes = await page
        .locator(".plot:visible text")
        .evaluateAll((texts) => texts.map((one) => one.getBoundingClientRect().toJSON()));
      const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([]);
      expect(await page.locator(".plot:visible .dot").count()).toBe(25);
      expect(await page.locator(".plot:visible .dot.recommended").count()).toBe(1);
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
    }
    expect(problems).toEqual([]);
  });
});
