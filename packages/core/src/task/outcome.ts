import { type Json, type Outcome, parseJson, stringifyJson } from "@wavework/sdk";
import { readJson } from "../agent/answer.ts";
import { validatorFor } from "../spec/json-schema.ts";
import type { Assignment } from "./assignment.ts";
import type { Observed } from "./context.ts";
import { isUsedAsData } from "./output-use.ts";
import { fileFrom, isSavedAnswer } from "./save.ts";

export type AttemptResult = Outcome & { final?: boolean; resumable?: boolean; isFinding?: boolean; tooHard?: boolean };

const NOT_TEXT =
  "its output is not UTF-8 text, so it cannot be saved or handed on as it is. Have the command write the file itself, or pipe its output through iconv or base64";

/** Checks what a subagent type returned against the contract and the step's schema. */
export async function checkOutcome(
  outcome: Outcome | undefined,
  assignment: Assignment,
  observed: Observed,
): Promise<AttemptResult> {
  const { unit, step } = assignment;
  const given = outcome?.output;
  const output = given === undefined || typeof given === "string" ? given : parseJson(stringifyJson(given));
  if (outcome?.failed !== undefined)
    return { failed: String(outcome.failed) || "it gave no reason", output, isFinding: true };
  if (output === undefined) {
    return {
      failed: `the subagent type "${step.specialist.type}" returned neither {output} nor {failed}`,
      final: true,
    };
  }
  if (observed.gotBytes && stringifyJson(output).includes("\ufffd") && isUsedAsData(unit.job, step)) {
    return { failed: NOT_TEXT, final: true };
  }
  if (step.schema) return fitSchema(output, await validatorFor(step.schema), observed);
  return typeof output === "string" && isSavedAnswer(unit, step) ? fileFrom(output, unit) : { output };
}

function fitSchema(output: Json, validate: (value: unknown) => string[], { answer }: Observed): AttemptResult {
  const reading = typeof output === "string" && output !== answer ? readJson(output, validate) : undefined;
  if (reading && !reading.problems) return { output: reading.value };
  const problems = validate(output);
  if (!problems.length) return { output };
  return {
    failed: `its output doesn't fit its schema: ${(reading?.problems ?? problems).slice(0, 20).join("; ")}`,
    output,
  };
}
