import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { InputSpec } from "../../spec/spec.ts";
import type { Row } from "../format.ts";

/** A file of rows, and what the spec wants from it. */
export interface RowSource {
  file: string;
  declared: Record<string, InputSpec>;
  /** The inputs that have no default and are not shared. */
  required: string[];
  /** Those that are not shared. */
  open: string[];
}

/** A row, or why a line is none. */
export type Reading = Row | { line: number; fault: Diagnostic };
