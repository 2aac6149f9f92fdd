import type { Json, Verdict } from "@wavework/sdk";
import { asText, render, renderValue } from "../graph/render.ts";
import type { CheckUse, Scope } from "../graph/task.ts";
import type { Journal } from "../journal/journal.ts";
import { gist } from "../text/quote.ts";
import type { Unit } from "./flow.ts";
import { usesModel } from "./uses-model.ts";

/** A check with its placeholders filled in. */
export interface ReadyCheck {
  name: string;
  input: Json;
  /** Changes when the check is edited. */
  key: string;
  label: string;
}

export function readyChecks(checks: CheckUse[], scope: Scope, journal: Journal): ReadyCheck[] {
  return checks.map(({ name, input: template }) => {
    const input = renderValue(template, scope);
    const shown = Array.isArray(input) ? input.map(asText).join(" ") : asText(input);
    return { name, input, key: journal.digest([name, input]), label: `${name}: ${gist(shown, 120)}` };
  });
}

const SUPERVISED = "It does what its task asks.";

/** What a judge must find true of a unit's report. Absent if no judge need see it. */
export function criteriaOf({ job: { task, flow, added }, scope }: Unit): string | undefined {
  if (task.doneWhen) return render(task.doneWhen, scope);
  if (!flow.briefing || added) return undefined;
  const type = flow.program.registry.subagents.get(task.steps.at(-1)?.specialist.type ?? "");
  return usesModel(type) ? SUPERVISED : undefined;
}

/** The verdicts that a unit's report needs, in order. One that is missing has not been given for today's spec. */
function verdictsOf(unit: Unit): (Verdict | undefined)[] {
  const { checks, judged } = unit.latest?.attempt ?? {};
  const verdicts = readyChecks(unit.job.task.checks, unit.scope, unit.job.flow.run.journal).map(
    ({ key }): Verdict | undefined => checks?.get(key),
  );
  const criteria = criteriaOf(unit);
  if (criteria !== undefined) verdicts.push(judged?.criteria === criteria ? judged : undefined);
  return verdicts;
}

export const rejectionOf = (unit: Unit): Verdict | undefined =>
  verdictsOf(unit).find((verdict) => verdict && !verdict.pass);

export const isVerified = (unit: Unit): boolean => verdictsOf(unit).every((verdict) => verdict?.pass === true);
