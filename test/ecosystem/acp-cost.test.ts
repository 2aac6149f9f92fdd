import { expect, test } from "vitest";
import { staged } from "../support/answers.ts";
import { program } from "./support/processes.ts";

const usd = (amount) => ({ amount, currency: "USD" });
const RUN = "run spec.yaml --no-sandbox";

/** The agent of `job` reports these costs, and then ends as `then`. The model's call after it costs nothing. */
function spending(costs, { then = "", retries = 0, price = 0 } = {}) {
  const launch = { ...program("acp-agent.mjs", "spend"), env: { COSTS: JSON.stringify(costs), THEN: then } };
  const spec = {
    tiers: { balanced: { price: { input: price, output: price } } },
    tasks: [
      { id: "job", specialist: "acp", prompt: "Do it.", with: launch, retries },
      { id: "next", prompt: "Sum up {previous}" },
    ],
  };
  return staged(spec, undefined, { ".gitignore": "pids\n" });
}

test.each([
  ["a running total", [usd(0.25), usd(0.5), usd(1.5)]],
  ["a total that is repeated, missing or lower for a time", [usd(0.5), usd(0.5), null, usd(0.25), usd(-1), usd(1.5)]],
])("%s is counted once, for the task and the run", async (_, costs) => {
  const p = await spending(costs);
  const result = await p.json(RUN);
  expect(result.tasks.job.usage.cost_usd).toBe(1.5);
  expect(result.usage.cost_usd).toBe(1.5);
  expect((await p.json("resume")).usage.cost_usd).toBe(1.5);
});

test.each(["refusal", "crash"])("each attempt that ends in a %s is paid for", async (then) => {
  const p = await spending([usd(0.5)], { then, retries: 1 });
  expect(await p.json(RUN)).toMatchObject({ code: 1, usage: { cost_usd: 1 } });
});

test("another currency is told, and not taken for dollars", async () => {
  const p = await spending([{ amount: 300, currency: "credits" }]);
  expect((await p.json(RUN)).usage.cost_usd).toBe(0);
  expect(p.read(p.journal())).toContain("300 credits");
});

test("it counts against the cost cap", async () => {
  const p = await spending([usd(1.5)], { price: 1 });
  expect((await p.run(`${RUN} --cost-usd 1`)).code).toBe(3);
  expect(p.requests).toEqual([]);
  expect((await p.run("resume --cost-usd 5")).code).toBe(0);
});
