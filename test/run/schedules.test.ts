import fc from "fast-check";
import { expect, test } from "vitest";
import { run } from "../../dist/index.mjs";
import { staged } from "../support/answers.ts";

const CONDITIONS = [undefined, undefined, undefined, "false", "always()", "failure()"];

const graphs = fc
  .array(
    fc.record({
      parents: fc.array(fc.nat(), { maxLength: 3 }),
      fails: fc.nat(5),
      condition: fc.constantFrom(...CONDITIONS),
      quotes: fc.boolean(),
    }),
    { minLength: 1, maxLength: 14, size: "max" },
  )
  .map((nodes) =>
    nodes.map(({ parents, fails, condition, quotes }, index) => {
      const needs = index ? [...new Set(parents.map((parent) => `t${parent % index}`))] : [];
      const quoted = quotes ? needs.map((id) => `{tasks.${id}.output}`).join(" ") : "";
      return {
        id: `t${index}`,
        needs,
        if: needs.length ? condition : undefined,
        prompt: `${quoted} t${index}${fails ? "" : "!"}`,
      };
    }),
  );

test("random graphs with failures and skips end the same in waves and eagerly, each task called at most once", async () => {
  const p = await staged({}, ({ prompt }) =>
    prompt.endsWith("!") ? { status: 400 } : `${prompt.split(" ").at(-1)} saw ${prompt.length}`,
  );
  const property = fc.asyncProperty(graphs, fc.integer({ min: 1, max: 4 }), async (tasks, concurrency) => {
    p.write({ "spec.yaml": { tasks } });
    const results = [];
    for (const schedule of ["waves", "eager"]) {
      p.requests.length = 0;
      const {
        status,
        output,
        tasks: ended,
      } = await run(p.path("spec.yaml"), { workspace: p.dir, env: p.env, schedule, concurrency });
      const worked = Object.keys(ended).filter((id) => ended[id].status !== "skipped");
      expect(p.requests.map(({ prompt }) => /t\d+(?=!?$)/.exec(prompt)[0]).sort()).toEqual(worked.sort());
      expect(Object.values(ended).every((task) => task.status === "done" || task.reason)).toBe(true);
      results.push({ status, output, ended });
    }
    expect(results[1]).toEqual(results[0]);
  });
  await fc.assert(property, { seed: 20270102, numRuns: 60 });
});
