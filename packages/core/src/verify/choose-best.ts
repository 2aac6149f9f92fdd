// The judge's choice for `keep: best`.

import { Failure } from "../control/control.ts";
import { asText } from "../graph/render.ts";
import { background } from "../task/brief.ts";
import { savedWorkOf } from "../task/checkout.ts";
import { consult } from "../task/consult.ts";
import type { Unit } from "../task/flow.ts";
import { attemptsOf } from "../task/record.ts";
import { criteriaOf } from "../task/requirements.ts";
import { cut, fairShare, quote, sections } from "../text/quote.ts";
import { looseObjectOf, objectOf, TEXT } from "./answer-schemas.ts";
import { CHOOSE_INSTRUCTIONS } from "./judge-prompt.ts";
import { localLabel } from "./submission.ts";

const CHARS = { each: 60_000, total: 240_000 };

/** Throws a `Failure` if the judge names none of the candidates. */
export async function chooseBest(candidates: Unit[], about: string): Promise<{ unit: Unit; reason: string }> {
  const { flow } = (candidates[0] as Unit).job;
  const ids = candidates.map(localLabel);
  const parts = await Promise.all(candidates.map(partsOf));
  const texts = parts.flat().map(([, text]) => text);
  const limit = fairShare(texts, CHARS.each, CHARS.total);
  const quoted = parts.map((own, index) => {
    const body = own.flatMap(([tag, text]) => (text ? quote(tag, cut(text, limit)) : []));
    return quote("candidate", body.join("\n"), { id: ids[index] });
  });

  const schema = objectOf({ reason: TEXT, best: { type: "string", enum: ids } });
  const accepts = looseObjectOf({ reason: TEXT, best: { type: "string", enum: ids } }, { reason: "" });
  const answer = await consult(flow, {
    role: "verdicts",
    about,
    instructions: CHOOSE_INSTRUCTIONS,
    prompt: sections(background(flow), ...quoted),
    shape: { name: "choice", schema, accepts },
  }).catch((error) => {
    throw error instanceof Failure ? new Failure(`the judge chose no item: ${error.message}`) : error;
  });
  const { best, reason } = answer as { best: string; reason: string };
  return { unit: candidates[ids.indexOf(best)] as Unit, reason };
}

async function partsOf(unit: Unit): Promise<[tag: string, text: string][]> {
  const { checkouts } = unit.job.flow.run;
  const { work } = savedWorkOf(unit).at(-1) ?? {};
  const prompts = attemptsOf(unit).map((attempts) => attempts.at(-1)?.basis.prompt);
  const changes =
    checkouts && work
      ? await (await import("../git/describe.ts")).describeChanges(checkouts.store, work.from, work.tree)
      : [];
  return [
    ["task", sections(...prompts)],
    ["done_when", criteriaOf(unit) ?? ""],
    ["report", asText(unit.latest?.attempt.output ?? null)],
    ["diff", changes.map(({ patch }) => patch).join("")],
  ];
}
