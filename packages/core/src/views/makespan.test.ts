import fc from "fast-check";
import { expect, test } from "vitest";
import { makespan } from "./makespan.ts";

const graphs = fc
  .array(fc.record({ units: fc.array(fc.nat(100), { maxLength: 4 }), needs: fc.array(fc.nat(), { maxLength: 3 }) }), {
    maxLength: 25,
  })
  .map((jobs) =>
    jobs.map(({ units, needs }, at) => ({ id: `${at}`, units, needs: at ? needs.map((need) => `${need % at}`) : [] })),
  );

test("a simulated schedule lies within Graham's bounds, which are exact for one slot and for enough", () => {
  const property = fc.property(graphs, fc.integer({ min: 1, max: 6 }), (jobs, slots) => {
    const work = jobs.flatMap(({ units }) => units).reduce((sum, ms) => sum + ms, 0);
    const ends = [];
    for (const { units, needs } of jobs)
      ends.push(Math.max(0, ...units) + Math.max(0, ...needs.map((need) => ends[need])));
    const path = Math.max(0, ...ends);
    expect(makespan(jobs, 1)).toBe(work);
    expect(makespan(jobs, 100)).toBe(path);
    expect(makespan(jobs, slots)).toBeGreaterThanOrEqual(Math.max(path, work / slots));
    expect(makespan(jobs, slots)).toBeLessThanOrEqual(path + work / slots);
  });
  fc.assert(property, { seed: 1 });
});

test("a long chain needs no deep stack", () => {
  const chain = Array.from({ length: 50_000 }, (_, at) => ({ id: `${at}`, needs: [`${at - 1}`], units: [2] }));
  expect(makespan(chain, 8)).toBe(100_000);
});
