// Batch format 1 stored the marker in a value's place, with no way back to the value.
import { stringifyJson } from "@wavework/sdk";
import { refuse } from "../diagnostics/diagnostic.ts";
import { MARKER } from "../secrets/redactor.ts";
import type { Manifest, Row } from "./format.ts";

export function refuseRedactedRow({ items, inputs }: Manifest, { line, columns }: Row): void {
  if (!stringifyJson([inputs, columns]).includes(MARKER)) return;
  refuse(
    `Wavework 0.1.0 stored ${MARKER} in place of a value of ${items}:${line}, and a file or a command could get that`,
    "start a new batch with the rows that `wavework results` shows as not done",
  );
}
