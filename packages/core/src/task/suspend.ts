// A subagent's and a tool's way to a person: `suspend` in their contexts.

import type { OpenQuestion } from "@wavework/sdk";
import { Failure } from "../control/control.ts";
import type { Deadline } from "../control/deadline.ts";
import type { Asked, PersonsReply } from "../journal/state.ts";
import type { Access } from "./access.ts";
import type { Assignment } from "./assignment.ts";
import type { Unit } from "./flow.ts";

/** `key` names the tool call that asks, if one does. */
export type AskPerson = (question: string | OpenQuestion, key?: string) => Promise<PersonsReply>;

export function openSuspend(
  { unit, place, attempt, permit }: Assignment,
  access: Access,
  deadline: Deadline,
): AskPerson {
  const { run } = unit.job.flow;
  const asked: Asked[] = [];
  let last: Promise<unknown> | undefined;

  async function ask(given: string | OpenQuestion, key?: string): Promise<PersonsReply> {
    const open = typeof given === "object" && given ? given : undefined;
    const question = run.redactor.redact(String(open ? open.question : given));
    asked.push({ wants: open ? "answer" : "yes_or_no", question, schema: open?.schema, key });
    if (run.host.isUnattended)
      throw new Failure("a batch cannot wait for a person: use `wavework run`", { final: true });
    // An answer approves nothing, and may be needed halfway through a change.
    if (!open) await access.requireApproved();
    return run.person.reply(place, attempt, asked, { sendsBack: maySendBack(unit) });
  }

  // The journal holds one open question for an attempt, so questions that are asked together are put in turn.
  // Unlike with a mutex, one that is left open ends those behind it too, or they would take its place.
  return (question, key) => {
    const replied = Promise.resolve(last).then(() => ask(question, key));
    last = replied;
    return permit.stepAside(deadline, () => replied);
  };
}

const maySendBack = ({ job: { task, flow, added } }: Unit): boolean =>
  task.redo !== undefined || added === true || (flow.caller !== undefined && maySendBack(flow.caller));
