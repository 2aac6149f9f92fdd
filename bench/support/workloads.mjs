// Seeded graphs, in the shape that graph.mjs describes.

/** Mulberry32: the same numbers in [0, 1) for the same seed. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** Median 150 ms, sigma 1. */
const logNormal = (random) =>
  Math.round(150 * Math.exp(Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())));

const sameColumn = (_random, column) => [column];
const neighbours = (_random, column, width) => [column, (column + 1) % width];
export const upTo = (most) => (random, _column, width) => {
  const count = 1 + Math.floor(random() * most);
  const picked = new Set();
  while (picked.size < count) picked.add(Math.floor(random() * width));
  return [...picked];
};

function graph(size, needsOf, { latency = () => 0, chars = 200 } = {}) {
  const task = (_, index) => ({ id: `t${index}`, needs: needsOf(index).map((n) => `t${n}`), ms: latency(), chars });
  return { concurrency: 64, tasks: Array.from({ length: size }, task) };
}

/** `depth` layers of `width` tasks. `parents` picks a task's dependencies among the columns of the layer before. */
export function grid(depth, width, { parents = sameColumn, latency = () => 0, seed = 1, chars } = {}) {
  const random = seeded(seed);
  const needsOf = (index) => {
    const column = index % width;
    return index < width ? [] : parents(random, column, width).map((parent) => index - column - width + parent);
  };
  return graph(depth * width, needsOf, { latency: () => latency(random), chars });
}

export const workloads = {
  one: () => grid(1, 1),
  "chain-200": () => grid(200, 1),
  "wide-1000": () => grid(1, 1000),
  "layered-1000": () => grid(20, 50, { parents: upTo(3) }),
  "layered-10000": () => grid(200, 50, { parents: upTo(3) }),
  "tree-1023": () => graph(1023, (index) => (index ? [(index - 1) >> 1] : [])),
  "lattice-900": () => grid(30, 30, { parents: neighbours }),
  "fan-in-1000": () => graph(1001, (index) => (index === 1000 ? [...Array(1000).keys()] : [])),
  "large-replies-200": () => ({ ...grid(10, 20, { parents: upTo(2), chars: 50_000 }), streamed: true }),
  // Shows whether the limit on concurrency holds: four rounds of 500 ms.
  "wide-256-slow": () => grid(1, 256, { latency: () => 500 }),
};
for (const seed of [1, 2, 3]) {
  workloads[`straggler-40-s${seed}`] = () => grid(8, 5, { parents: upTo(2), latency: logNormal, seed });
}
for (const seed of [1, 2, 3]) workloads[`pipelines-40-s${seed}`] = () => grid(5, 8, { latency: logNormal, seed });
