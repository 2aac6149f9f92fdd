import { expect, test } from "vitest";
import { until } from "../fanout/support.ts";
import { staged, statuses } from "../support/answers.ts";
import { latch, modelServer } from "../support/model-server.ts";

test("one task's Retry-After holds back every task of that provider, and no other provider's", async () => {
  const gate = latch();
  const other = await modelServer(() => gate.opened.then(() => "ok"));
  const elsewhere = { tier: "other", prompt: "x" };
  const spec = {
    schedule: "eager",
    providers: { other: { base_url: other.url } },
    tiers: { other: { model: "m", provider: "other" } },
    tasks: [
      { prompt: "limited" },
      { id: "gate", ...elsewhere },
      { needs: "gate", prompt: "held" },
      { id: "next", needs: "gate", ...elsewhere },
      { id: "last", needs: "next", ...elsewhere },
    ],
  };
  const p = await staged(spec, () => ({ status: 429, headers: { "retry-after": "200" } }));
  const { seen, child, ended } = p.start("run spec.yaml");
  await until(() => seen.stderr.includes("retrying in"));
  gate.open();
  await until(() => seen.stderr.includes("last done"));
  child.kill("SIGINT");
  await ended;
  expect(p.requests.map(({ prompt }) => prompt)).toEqual(["limited"]);
});

test("a rejected key is tried by the first tasks only", async () => {
  const tasks = Array.from({ length: 30 }, (_, index) => ({ prompt: `task ${index}` }));
  const p = await staged({ limits: { concurrency: 2 }, tasks }, () => ({ status: 401 }));
  const result = await p.json("run spec.yaml");
  expect(result.code).toBe(1);
  expect(Object.values(statuses(result))).not.toContain("done");
  expect(result.stderr).toContain("HTTP 401");
  expect(p.requests.length).toBeLessThanOrEqual(2);
});
