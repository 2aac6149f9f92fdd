import type { Verdict } from "@wavework/sdk";
import type { Attempt, EventOf } from "../journal/state.ts";
import { toolInput } from "./tool-input.ts";
import { asText } from "./value-text.ts";
import { verdictsOf } from "./work.ts";

/** One thing that happened in an attempt. `show` and the report lay out the same entries. */
export interface Entry {
  kind: "given" | "said" | "tool" | "result" | "verdict";
  title: string;
  /** What it was about: a tool's first argument, a command, a criterion. */
  subject?: string;
  /** A tool's arguments, where the subject is not all of them. */
  input?: string;
  text?: string;
  tone?: "good" | "bad";
  ms?: number;
}

export const verdictEntry = ({ by, pass, reason, broken }: Verdict & { by: string }): Entry => ({
  kind: "verdict",
  title: pass ? "Passed" : broken ? "Not verified" : "Rejected",
  subject: by,
  text: reason,
  tone: pass ? "good" : "bad",
});

function questionEntries(question?: EventOf<"asked">): Entry[] {
  if (!question) return [];
  const asked: Entry = { kind: "given", title: "Asked", text: question.prompt };
  return question.instructions
    ? [{ kind: "given", title: "Instructions", text: question.instructions }, asked]
    : [asked];
}

export function transcript(attempt: Attempt): Entry[] {
  const { basis, again, feedback, asks, questions, commands = [], approval, output, failed, changed, saved } = attempt;
  const entries: Entry[] = [];
  if (again) entries.push({ kind: "given", title: "Ran again because", text: again });
  if (basis.prompt) entries.push({ kind: "given", title: "Prompt", text: basis.prompt });
  if (feedback) entries.push({ kind: "given", title: "Told about the attempt before", text: feedback });

  const questionBefore = new Map([...(questions ?? [])].map(([ask, question]) => [asks.get(ask)?.[0], question]));
  const turns = [...asks.values()].flat();
  for (const turn of turns) {
    entries.push(...questionEntries(questionBefore.get(turn)));
    const { text, calls = [] } = turn.reply;
    const isOutput = turn === turns.at(-1) && calls.length === 0 && output !== undefined;
    if (text.trim() && !isOutput) entries.push({ kind: "said", title: "Model", text });
    for (const [index, call] of calls.entries()) {
      const result = turn.results[index];
      const { first, all } = toolInput(call.arguments);
      entries.push({
        kind: "tool",
        title: call.name,
        subject: first,
        input: all.endsWith(first) && !all.includes("\n") ? undefined : all,
        text: result?.output ?? "(no result yet)",
        tone: result?.error ? "bad" : undefined,
        ms: result?.ms,
      });
    }
  }
  for (const [ask, question] of questions ?? []) if (!asks.has(ask)) entries.push(...questionEntries(question));
  const called = new Set(entries.map(({ subject }) => subject));
  for (const { command, code, result } of commands) {
    if (called.has(command)) continue;
    entries.push({
      kind: "tool",
      title: `exit ${code}`,
      subject: command,
      text: result?.stderr,
      tone: code ? "bad" : undefined,
    });
  }
  if (approval) {
    const { question, approved } = approval;
    const [title, tone] =
      approved === undefined
        ? ["Waiting for approval"]
        : approved
          ? (["Approved", "good"] as const)
          : (["Rejected", "bad"] as const);
    entries.push({ kind: "verdict", title, text: question, tone });
  }
  if (output !== undefined) entries.push({ kind: "result", title: "Output", text: asText(output) });
  if (changed?.length) entries.push({ kind: "result", title: "Files changed", text: changed.join("\n") });
  if (saved) entries.push({ kind: "result", title: "Saved to", text: saved });
  if (failed !== undefined) entries.push({ kind: "verdict", title: "Failed", text: failed, tone: "bad" });
  return [...entries, ...verdictsOf(attempt).map(verdictEntry)];
}
