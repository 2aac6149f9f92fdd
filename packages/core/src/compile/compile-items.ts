import type { Json, JsonSchema } from "@wavework/sdk";
import { referenceText } from "../graph/render.ts";
import type { ItemSource } from "../graph/task.ts";
import type { TaskEntry } from "../spec/schema.ts";
import { inside, report, type Spot } from "../spec/source.ts";
import { keepSpellings } from "../spec/spelling.ts";
import { describe } from "../spec/values.ts";
import { checkPath } from "./check-paths.ts";
import { compileTemplate, compileValue } from "./compile-template.ts";
import type { Reach } from "./context.ts";
import { parseReference } from "./placeholders.ts";
import { resolveReference, shapeOf } from "./resolve-reference.ts";
import { commonShape, FILE_ITEM, itemShape, mayBe } from "./shapes.ts";

/** A task's `for_each`, and the shape of its items. */
export function compileItems(
  written: NonNullable<TaskEntry["for_each"]>,
  at: Spot,
  reach: Reach,
): { items: ItemSource; shape: () => JsonSchema } {
  if (Array.isArray(written)) {
    // An item only ever becomes text, so 3.10 must not become 3.1.
    const list = keepSpellings(written) as Json[];
    return { items: { list: compileValue(list, at, reach) }, shape: () => commonShape(list) };
  }
  if (typeof written === "object") {
    const files = compileTemplate(written.files, inside(at, "files"), reach);
    checkPath(files, inside(at, "files"));
    return { items: { files }, shape: () => FILE_ITEM };
  }

  const path = parseReference(written.trim().replace(/^\{([^{}]*)\}$/, "$1"));
  if (!path) {
    const fix = /[*/]/.test(written)
      ? `write { files: ${JSON.stringify(written)} }`
      : "write [a, b], inputs.NAME, tasks.ID.output or { files: GLOB }";
    report(at, `${describe(written)} is not a list, nor a path to one`, fix);
  }
  const from = path && resolveReference(path, written, at, reach);
  if (!from) return { items: { list: { list: [] } }, shape: () => ({}) };
  reach.context.later.push(() => {
    if (mayBe(shapeOf(from, reach), "array")) return;
    const fix =
      from.root === "inputs" ? "declare the input with type: list" : "give that task a schema with type: array there";
    report(at, `${referenceText(from)} is not a list`, fix);
  });
  return { items: { from }, shape: () => itemShape(shapeOf(from, reach)) };
}
