import { expect, test } from "vitest";
import { withSamples } from "./support.ts";

// An input token costs a dollar and a reply nothing, so the cost is the number of input tokens.
const tiers = { balanced: { model: "gpt-x", price: { input: 1e6, output: 0 } } };

async function planOf(tasks, more = {}) {
  const p = withSamples(tasks, {}, { tiers, ...more });
  p.write({ "a.txt": "x".repeat(4000), "b.txt": "x".repeat(8000) });
  const { code, stdout } = await p.run("plan spec.yaml");
  expect(code).toBe(0);
  return stdout;
}
const tokensIn = (plan) => Number(/Roughly \$(\d+)/.exec(plan)[1]);

test("plan counts each item's attachments, and a file that is named twice once", async () => {
  const task = { for_each: ["a.txt", "b.txt"], attach: ["{item}", "a.t*"], prompt: "Go" };
  expect(tokensIn(await planOf([task]))).toBe(4000);
});

test("plan counts an image, and a PDF's pages only where the provider takes them", async () => {
  const reading = (attach) => [{ attach, prompt: "Go" }];
  expect(tokensIn(await planOf(reading("courier.png")))).toBe(1500);
  expect(tokensIn(await planOf(reading("paper.pdf")))).toBeGreaterThan(3000);
  const asText = tokensIn(await planOf(reading("paper.pdf"), { providers: { openai: { with: { pdf: "text" } } } }));
  expect(asText).toBeGreaterThan(10);
  expect(asText).toBeLessThan(500);
});

test("plan names the attachments that it cannot count", async () => {
  const plan = await planOf([
    { id: "make", prompt: "Go", save: "a.txt" },
    { id: "saved", needs: "make", attach: "a.txt", prompt: "Go" },
    { id: "named", attach: "{tasks.make.output}", prompt: "Go" },
    { id: "locked", attach: "locked.pdf", prompt: "Go" },
  ]);
  expect(plan).toContain("4 model calls, with no retry. At least $");
  expect(plan).toContain("saved has an attachment that is not counted: an earlier task saves a.txt");
  expect(plan).toContain("named has an attachment that is not counted: only the run can tell its path");
  expect(plan).toContain("locked has an attachment that is not counted: locked.pdf is encrypted");
});
