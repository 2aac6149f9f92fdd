import type { JsonSchema } from "@wavework/sdk";
import { stringifyJson } from "@wavework/sdk";
import { labelOf, withParents } from "../journal/attempts.ts";
import { followUpsByFix } from "../journal/fold-rounds.ts";
import { waitingOf } from "../journal/result.ts";
import type { RunState } from "../journal/state.ts";
import { own } from "../spec/values.ts";
import { sections } from "../text/quote.ts";
import type { ChangeLine } from "./changes.ts";
import { counted } from "./format.ts";
import { line } from "./terminal.ts";
import { asText } from "./value-text.ts";

// Work that was sent back, and questions that wait. Every view says it in these words.

const MOST_ROUNDS = 10;
const MOST_QUESTIONS = 5;

/** One round, in a line for each of its first reasons. */
export function roundLines({ task, round, reasons }: RunState["rounds"][number]): string[] {
  const lines = reasons
    .slice(0, 3)
    .map(
      ({ from, reason }) =>
        `Round ${round} of ${line(task)}: ${line(from ?? "your follow-up")} sent it back: ${line(reason)}`,
    );
  const more = reasons.length - lines.length;
  return more ? [...lines, `Round ${round} of ${line(task)}: and ${counted(more, "more reason")}`] : lines;
}

/** The latest rounds, and what a fix made of the latest follow-up. */
export function roundsOf(state: RunState): string[] {
  const earlier = state.rounds.length - MOST_ROUNDS;
  return [
    ...(earlier > 0 ? [`--json has ${counted(earlier, "earlier round")}.`] : []),
    ...state.rounds.slice(-MOST_ROUNDS).flatMap(roundLines),
    ...followUpLines(state),
  ];
}

function followUpLines(state: RunState): string[] {
  const fix = state.tasks.get([...followUpsByFix(state).keys()].at(-1) ?? "");
  return fix?.status === "done" ? [`${fix.id} took up your follow-up: ${line(asText(fix.output ?? ""), 1000)}`] : [];
}

const PLAIN_TYPES: Record<string, string> = {
  boolean: "Answer yes or no.",
  integer: "Answer with a whole number.",
  number: "Answer with a number.",
};

export function schemaHint(schema?: JsonSchema): string | undefined {
  if (!schema) return undefined;
  if (Array.isArray(schema.enum)) return `One of: ${schema.enum.map(asText).join(", ")}`;
  const plain = Object.keys(schema).length === 1 && own(PLAIN_TYPES, String(schema.type));
  return plain || `It must fit this schema: ${stringifyJson(schema)}`;
}

export interface Wait {
  task: string;
  question: string;
  /** Each way to reply, once the run has stopped. */
  replies: ChangeLine[];
}

/** The first questions that the run waits on. */
export function waitsOf(state: RunState, most = MOST_QUESTIONS): Wait[] {
  return waitingOf(state)
    .slice(0, most)
    .map(({ place, wants, question, schema }) => {
      const task = labelOf(place);
      const resume = (text: string, ...flags: string[]) => ({ text, command: ["resume", state.run, ...flags] });
      const sendsBack = withParents(place.task)
        .map((id) => state.tasks.get(id))
        .some((each) => each?.redo || each?.by === "review");
      const replies =
        wants === "answer"
          ? [resume("Answer with:", "--answer", `${task}=YOUR ANSWER`)]
          : [
              resume("Answer with:", "--approve", task),
              sendsBack
                ? resume("Or send it back:", "--reject", task, "--comment", "WHAT SHOULD CHANGE")
                : resume("Or say no:", "--reject", task),
            ];
      return { task, question: sections(question, schemaHint(schema)), replies };
    });
}
