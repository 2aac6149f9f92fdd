import fc from "fast-check";
import { expect, test } from "vitest";
import { buildGraph } from "./build-graph.ts";
import { remainingPaths, toWaves } from "./waves.ts";

const link = (entries) =>
  buildGraph(new Map(entries.map(([id, needs]) => [id, { id, dependencies: [...new Set(needs)] }])));

/** Graphs with no cycle, written in any order. */
const acyclic = fc
  .array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 30 })
  .map((picks) => picks.map((needs, n) => [`${n}`, n === 0 ? [] : needs.map((pick) => `${pick % n}`)]))
  .chain((entries) => fc.shuffledSubarray(entries, { minLength: entries.length }));

test("each unsettled task is in one wave, after its dependencies, in written order", () => {
  const property = fc.property(acyclic, fc.integer({ min: 1, max: 9 }), fc.nat(10), (entries, size, done) => {
    const { graph, cycles } = link(entries);
    const settled = new Set(Array.from({ length: done }, (_, n) => `${n}`));
    const open = [...graph.tasks.keys()].filter((id) => !settled.has(id));
    const waves = toWaves(graph, size, settled);
    const waveOf = (id) => waves.findIndex((wave) => wave.includes(id));
    expect(cycles).toEqual([]);
    expect(waves.flat().sort()).toEqual(open.toSorted());
    for (const id of open)
      for (const need of graph.tasks.get(id).dependencies) expect(waveOf(need)).toBeLessThan(waveOf(id));
    for (const wave of waves) {
      expect(wave).toEqual(open.filter((id) => wave.includes(id)));
      expect(wave.length).toBeLessThanOrEqual(size);
    }
    expect(toWaves(graph, 100)).toHaveLength(Math.max(...remainingPaths(graph).values()));
  });
  fc.assert(property, { seed: 4 });
});

test("a wide wave is split into even parts", () => {
  const sizes = (count) =>
    toWaves(link(Array.from({ length: count }, (_, n) => [`t${n}`, []])).graph, 8).map((wave) => wave.length);
  expect([8, 9, 17].map(sizes)).toEqual([[8], [5, 4], [6, 6, 5]]);
});

test("a cycle is found exactly when some task can never start, and what is spelled out is one", () => {
  const any = fc.array(fc.array(fc.nat(7), { maxLength: 2 }), { minLength: 8, maxLength: 8 });
  const property = fc.property(any, (picks) => {
    const { graph, cycles } = link(picks.map((needs, n) => [`${n}`, needs.map(String)]));
    const ready = new Set();
    for (const _ of picks)
      for (const [n, needs] of picks.entries()) if (needs.every((need) => ready.has(need))) ready.add(n);
    expect(cycles.length > 0).toBe(ready.size < picks.length);
    for (const { ids } of cycles) {
      for (const [n, id] of ids.entries())
        expect(graph.tasks.get(id).dependencies).toContain(ids[(n + 1) % ids.length]);
    }
  });
  fc.assert(property, { seed: 5 });
});

test("a chain of 20,000, open or closed, doesn't overflow the stack", () => {
  const chain = (last) => link(Array.from({ length: 20_000 }, (_, n) => [`t${n}`, n < 19_999 ? [`t${n + 1}`] : last]));
  const { graph } = chain([]);
  expect(toWaves(graph, 8)).toHaveLength(20_000);
  expect(remainingPaths(graph).get("t19999")).toBe(20_000);
  expect(chain(["t0"]).cycles.map(({ message }) => message)).toEqual([
    expect.stringContaining("t9 → (19985 more) → t19995"),
  ]);
});
