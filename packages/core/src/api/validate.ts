import { type Diagnostic, Refusal } from "../diagnostics/diagnostic.ts";
import { load } from "./load.ts";
import type { ValidateOptions } from "./options.ts";

/** Gives every mistake in a spec file: none if it is valid. It needs no key and no network. */
export async function validate(spec: string, options: ValidateOptions = {}): Promise<Diagnostic[]> {
  try {
    await load(spec, options);
    return [];
  } catch (error) {
    if (error instanceof Refusal) return error.diagnostics;
    throw error;
  }
}
