import type { Json, JsonSchema } from "@wavework/sdk";
import { referenceText } from "../graph/render.ts";
import type { ItemSource, Template } from "../graph/task.ts";
import type { ForEachEntry } from "../spec/schema.ts";
import { inside, lostAKey, report, type Spot } from "../spec/source.ts";
import { keepSpellings } from "../spec/spelling.ts";
import { asList, describe } from "../spec/values.ts";
import { checkPath } from "./check-paths.ts";
import { compileTemplate, compileValue } from "./compile-template.ts";
import type { Reach } from "./context.ts";
import { parseReference } from "./placeholders.ts";
import { resolveReference, shapeOf } from "./resolve-reference.ts";
import { closed, commonShape, FILE_ITEM, itemShape, mayBe } from "./shapes.ts";

export interface CompiledItems {
  /** `reads` has the path of each value that the task reads from an item. An empty one is the whole item. */
  source(reads: string[][]): ItemSource;
  shape(): JsonSchema;
}

const NO_ITEMS: CompiledItems = { source: () => ({ list: { list: [] } }), shape: () => ({}) };

/** A task's `for_each`, and the shape of its items. */
export function compileItems(written: ForEachEntry, at: Spot, reach: Reach): CompiledItems {
  if (typeof written === "string") return compileReference(written, at, reach);
  if (Array.isArray(written)) {
    // An item only ever becomes text, so 3.10 must not become 3.1.
    const values = keepSpellings(written) as Json[];
    const list = compileValue(values, at, reach);
    return { source: () => ({ list }), shape: () => commonShape(values) };
  }

  checkKeys(written, at);
  if (written.matrix) return compileMatrix(written.matrix, inside(at, "matrix"), reach);
  if (written.rows !== undefined) {
    const rows = compilePath(written.rows, inside(at, "rows"), reach);
    const fieldsIn = (reads: string[][]) => ({
      named: [...new Set(reads.flatMap(([field]) => field ?? []))],
      all: reads.some((path) => !path.length),
    });
    return { source: (reads) => ({ rows, fields: fieldsIn(reads) }), shape: () => ({ type: "object" }) };
  }
  if (written.files === undefined) return NO_ITEMS;
  const files = compilePath(written.files, inside(at, "files"), reach);
  const exclude = asList(written.exclude).flatMap((each, index) =>
    each === undefined ? [] : [compilePath(each, inside(at, "exclude", index), reach)],
  );
  return {
    source: (reads) => ({ files, exclude, withText: readsUnder("text", reads).length > 0 }),
    shape: () => FILE_ITEM,
  };
}

/** Under `chunk`, each item is a list of the `for_each`'s values. */
export const inChunks = ({ source, shape }: CompiledItems): CompiledItems => ({
  source: (reads) => source(reads.map((path) => path.slice(1))),
  shape: () => ({ type: "array", items: shape() }),
});

const readsUnder = (name: string, reads: string[][]): string[][] =>
  reads.filter(([first = name]) => first === name).map((path) => path.slice(1));

function checkKeys(written: Exclude<ForEachEntry, string | Json[]>, at: Spot): void {
  const [first, second] = (["files", "rows", "matrix"] as const).filter((key) => written[key] !== undefined);
  if (second) {
    const fix = "for every combination of two lists, name both under matrix";
    report(inside(at, second), `"${first}" and "${second}" exclude one another`, fix, "key");
  } else if (lostAKey(at)) return;
  else if (!first) report(at, 'this needs "files", "rows" or "matrix"');
  else if (first !== "files" && written.exclude !== undefined)
    report(inside(at, "exclude"), '"exclude" goes only with "files"', "put it beside files, or remove it", "key");
}

function compilePath(text: string, at: Spot, reach: Reach): Template {
  const path = compileTemplate(text, at, reach);
  checkPath(path, at);
  return path;
}

function compileMatrix(written: Record<string, ForEachEntry>, at: Spot, reach: Reach): CompiledItems {
  const lists = Object.entries(written).map(([name, list]) => ({
    name,
    ...compileItems(list, inside(at, name), reach),
  }));
  if (lostAKey(at)) return NO_ITEMS;
  if (!lists.length) report(at, "this matrix has no list", "write { NAME: [a, b] }");
  return {
    source: (reads) => ({
      matrix: Object.fromEntries(lists.map(({ name, source }) => [name, source(readsUnder(name, reads))])),
    }),
    shape: () => closed(Object.fromEntries(lists.map(({ name, shape }) => [name, shape()]))),
  };
}

function compileReference(written: string, at: Spot, reach: Reach): CompiledItems {
  const path = parseReference(written.trim().replace(/^\{([^{}]*)\}$/, "$1"));
  if (!path) report(at, `${describe(written)} is not a list, nor a path to one`, adviseOnText(written));
  const from = path && resolveReference(path, written, at, reach);
  if (!from) return NO_ITEMS;
  reach.context.later.push(() => {
    if (mayBe(shapeOf(from, reach), "array")) return;
    const fix =
      from.root === "inputs" ? "declare the input with type: list" : "give that task a schema with type: array there";
    report(at, `${referenceText(from)} is not a list`, fix);
  });
  return { source: () => ({ from }), shape: () => itemShape(shapeOf(from, reach)) };
}

function adviseOnText(written: string): string {
  if (/^[^*]*\.([ct]sv|jsonl|xlsx)$/i.test(written)) return `write { rows: ${JSON.stringify(written)} }`;
  if (/[*/]/.test(written)) return `write { files: ${JSON.stringify(written)} }`;
  return "write [a, b], inputs.NAME, tasks.ID.output or { files: GLOB }";
}
