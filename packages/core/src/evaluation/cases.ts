// The columns of a case that `expect` reads.

import type { Json } from "@wavework/sdk";
import { refuse } from "../diagnostics/diagnostic.ts";
import { nearest } from "../diagnostics/nearest.ts";
import type { Row } from "../fanout/format.ts";
import { type RowChecker, rowChecker } from "../fanout/rows/check.ts";
import { type ColumnMap, looseName } from "../fanout/rows/inputs.ts";
import type { Program } from "../graph/program.ts";
import { inputsScope, lookUp, references, renderValue } from "../graph/render.ts";
import { type Expectation, type Reference, type Scope, type ValueTemplate, valuesOf } from "../graph/task.ts";
import { describe } from "../spec/values.ts";

const templatesOf = (entry: Expectation): ValueTemplate[] =>
  "criteria" in entry ? [{ text: entry.criteria }] : valuesOf(entry);

const caseReferences = (templates: ValueTemplate[]): Reference[] =>
  templates.flatMap(references).filter(({ root }) => root === "case");

const columnsIn = ({ expect }: Program): string[] => [
  ...new Set(caseReferences(expect.flatMap(templatesOf)).flatMap(({ path }) => path[0] ?? [])),
];

/** Returns what `expect`'s placeholders read, for one case. A column's name may be spelt as loosely as an input's. */
export function caseScopes(scorer: Program): (inputs: Record<string, Json>, columns: Row["columns"]) => Scope {
  const wanted = columnsIn(scorer);
  function valueIn(columns: Row["columns"], name: string): Json | undefined {
    if (Object.hasOwn(columns, name)) return columns[name];
    const [found, another] = Object.keys(columns).filter((column) => looseName(column) === looseName(name));
    if (another !== undefined) throw new Error(`the columns "${found}" and "${another}" both fit {case.${name}}`);
    return found === undefined ? undefined : columns[found];
  }
  return (inputs, columns) => {
    const values = wanted.map((name) => [name, valueIn(columns, name)]).filter(([, value]) => value !== undefined);
    return { ...inputsScope(inputs), case: Object.fromEntries(values) };
  };
}

/** Checks a case as a row, and that it has all that `expect` reads. */
export function caseChecker(file: string, scorer: Program, shared: Record<string, Json>, map?: ColumnMap): RowChecker {
  const scopeOf = caseScopes(scorer);
  const templates = scorer.expect.flatMap(templatesOf);
  // With nothing there, `contains` would pass any answer.
  const wholeValues = caseReferences(templates.filter((each) => "text" in each && each.text.length === 1));
  const checker = rowChecker(file, scorer, shared, map, (inputs, { columns }) => {
    const scope = scopeOf(inputs, columns);
    for (const template of templates) renderValue(template, scope);
    for (const reference of wholeValues) {
      const value = lookUp(reference, scope);
      if (value === null || (typeof value === "string" && !value.trim()))
        throw new Error(`this case has no value for {case.${reference.path.join(".")}}, which expect needs`);
    }
  });

  let isFirst = true;
  return {
    ...checker,
    check(reading) {
      if (isFirst && "columns" in reading) checkColumns(file, reading, columnsIn(scorer));
      isFirst = false;
      checker.check(reading);
    },
  };
}

/** A column that the first case lacks is most likely misspelt, and is refused once rather than for every case. */
function checkColumns(file: string, { line, columns }: Row, wanted: string[]): void {
  const names = Object.keys(columns);
  const missing = wanted.find((name) => !names.map(looseName).includes(looseName(name)));
  if (missing === undefined) return;
  const near = nearest(missing, names);
  refuse(
    `${file}:${line}: there is no column "${missing}", which expect reads; there are ${names.slice(0, 20).map(describe).join(", ")}`,
    near === undefined ? "add that column" : `rename the column ${describe(near)}, or the placeholder`,
  );
}
