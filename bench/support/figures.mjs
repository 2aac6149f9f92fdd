/** Milliseconds on the monotonic clock, which all processes on one machine share. */
export const now = () => Number(process.hrtime.bigint()) / 1e6;

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Takes each measure `runs` times, in turn so that all meet the same noise. Returns each one's median figures. */
export async function medians(runs, measures) {
  const samples = measures.map(() => []);
  for (let round = 0; round < runs; round++) {
    for (const [index, measure] of measures.entries()) samples[index].push(await measure());
  }
  return samples.map((taken) => {
    const keys = Object.keys(taken[0]).filter((key) => typeof taken[0][key] === "number");
    return Object.fromEntries(keys.map((key) => [key, median(taken.map((sample) => sample[key]))]));
  });
}

/** Prints a Markdown table. Numbers are rounded, so pass a fraction as text. */
export function table(head, rows) {
  const cell = (value) => (typeof value === "number" ? Math.round(value).toLocaleString("en-US") : (value ?? ""));
  const lines = [head, head.map((_, column) => (column ? "--:" : "---")), ...rows];
  console.log(`\n${lines.map((line) => `| ${line.map(cell).join(" | ")} |`).join("\n")}`);
}

/** A ratio, marked if it is over its target. */
export function ratio(value, base, target = Number.POSITIVE_INFINITY) {
  if (value === undefined || base === undefined) return "";
  return `${(value / base).toFixed(2)}${value / base > target ? " (missed)" : ""}`;
}

/** The entries of `cases` that `--only` names, or all of them. */
export function chosen(cases, only) {
  const unknown = only?.find((name) => !Object.hasOwn(cases, name));
  if (unknown) throw new Error(`nothing is named ${unknown}; there are ${Object.keys(cases).join(", ")}`);
  return Object.entries(cases).filter(([name]) => !only || only.includes(name));
}
