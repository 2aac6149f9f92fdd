import type { Verdict } from "@wavework/sdk";
import type { Attachment } from "../journal/attachment.ts";
import { asksOf, lastTurnOf, turnsIn, waitingFor } from "../journal/attempts.ts";
import type { Attempt, EventOf, ToolResult, Turn } from "../journal/state.ts";
import { distinctSources, sourceLine } from "../text/sources.ts";
import { attachmentLines } from "./attachments.ts";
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
  /** A model or a person wrote the text for people to read. */
  isMarkdown?: boolean;
  /** The text is also in an earlier attempt. */
  isRepeat?: boolean;
  files?: Attachment[];
  tone?: "good" | "bad";
  ms?: number;
}

/** What an attempt was given, what it did, and how it ended. */
export function transcript(attempt: Attempt): Entry[] {
  const before = [...givenEntries(attempt), ...conversationEntries(attempt)];
  return [
    ...before,
    ...commandEntries(attempt, before),
    ...exchangeEntries(attempt),
    ...resultEntries(attempt),
    ...verdictsOf(attempt).map(verdictEntry),
    ...sentBackEntries(attempt),
  ];
}

export function verdictEntry({ by, pass, reason, broken, ms }: Verdict & { by: string; ms?: number }): Entry {
  const failure = broken ? "Not verified" : "Rejected";
  return {
    kind: "verdict",
    title: pass ? "Passed" : failure,
    subject: by,
    text: reason,
    tone: pass ? "good" : "bad",
    ms,
  };
}

function givenEntries({ again, basis, feedback, attached }: Attempt): Entry[] {
  const entries: Entry[] = [];
  if (again) entries.push({ kind: "given", title: "Ran again because", text: again });
  if (basis.prompt) entries.push({ kind: "given", title: "Prompt", text: basis.prompt });
  if (attached?.length)
    entries.push({ kind: "given", title: "Attached", text: attachmentLines(attached), files: attached });
  if (feedback) entries.push({ kind: "given", title: "Told about the attempt before", text: feedback, isRepeat: true });
  return entries;
}

/** Each conversation with a model, and last the questions that have had no reply. */
function conversationEntries(attempt: Attempt): Entry[] {
  const { questions, output } = attempt;
  const asks = asksOf(attempt);
  const lastTurn = lastTurnOf(attempt);
  const answered = asks.flatMap((ask) => [
    ...questionEntries(questions?.get(ask)),
    ...turnsIn(attempt, ask).flatMap((turn) => turnEntries(turn, turn === lastTurn && output !== undefined)),
  ]);
  const unanswered = [...(questions ?? [])].filter(([ask]) => !asks.includes(ask));
  return [...answered, ...unanswered.flatMap(([, question]) => questionEntries(question))];
}

/** Only a question that a subagent type wrote itself is stored. Any other is the task's prompt. */
function questionEntries(question?: EventOf<"asked">): Entry[] {
  if (!question) return [];
  const asked: Entry = { kind: "given", title: "Asked", text: question.prompt };
  if (!question.instructions) return [asked];
  return [{ kind: "given", title: "Instructions", text: question.instructions }, asked];
}

function turnEntries({ reply, results }: Turn, endsInOutput: boolean): Entry[] {
  const { text, calls = [] } = reply;
  // The answer is shown once, as the attempt's output.
  if (endsInOutput && calls.length === 0) return [];
  const tools = calls.map((call, index) => toolEntry(call, results[index]));
  return text.trim() ? [{ kind: "said", title: "Model", text }, ...tools] : tools;
}

function toolEntry(call: { name: string; arguments: string }, result: ToolResult | undefined): Entry {
  const { first, all } = toolInput(call.arguments);
  const subjectSaysAll = all.endsWith(first) && !all.includes("\n");
  return {
    kind: "tool",
    title: call.name,
    subject: first,
    input: subjectSaysAll ? undefined : all,
    text: result?.files ? `${result.output}\n${attachmentLines(result.files)}` : (result?.output ?? "(no result yet)"),
    tone: result?.error ? "bad" : undefined,
    ms: result?.ms,
    files: result?.files,
  };
}

/** The commands that no tool call in `shown` has already shown. */
function commandEntries({ commands = [] }: Attempt, shown: Entry[]): Entry[] {
  const subjects = new Set(shown.map(({ subject }) => subject));
  return commands
    .filter(({ command }) => !subjects.has(command))
    .map(({ command, code, result }) => ({
      kind: "tool",
      title: `exit ${code}`,
      subject: command,
      text: result?.stderr,
      tone: code ? "bad" : undefined,
    }));
}

function exchangeEntries({ exchanges = [] }: Attempt): Entry[] {
  return exchanges.flatMap(({ wants, question: text, reply }): Entry[] => {
    if (!reply) return [{ kind: "verdict", title: waitingFor({ wants }).replace("w", "W"), text, isMarkdown: true }];
    if (wants === "answer")
      return [
        { kind: "given", title: "Asked the user", text, isMarkdown: true },
        { kind: "said", title: "Their answer", text: asText(reply.answer ?? null) },
      ];
    const verdict: Entry = {
      kind: "verdict",
      title: reply.approved ? "Approved" : "Rejected",
      text,
      isMarkdown: true,
      tone: reply.approved ? "good" : "bad",
    };
    return reply.comment ? [verdict, { kind: "said", title: "Their comment", text: reply.comment }] : [verdict];
  });
}

function sentBackEntries({ sentBack }: Attempt): Entry[] {
  return (sentBack?.reasons ?? []).map(({ from = "the user", reason }) => ({
    kind: "verdict",
    title: `Sent back for round ${sentBack?.round}`,
    subject: `by ${from}`,
    text: reason,
    tone: "bad",
  }));
}

/** A text lists its own sources, but data has no place for them. */
function sourceEntries(turns: Turn[]): Entry[] {
  const sources = distinctSources(turns.flatMap(({ reply }) => reply.sources ?? []));
  return sources.length ? [{ kind: "result", title: "Sources", text: sources.map(sourceLine).join("\n") }] : [];
}

function resultEntries({ output, turns, changed, saved, failed }: Attempt): Entry[] {
  const entries: Entry[] = [];
  const isMarkdown = (typeof output === "string" && turns.length > 0) || undefined;
  if (output !== undefined) entries.push({ kind: "result", title: "Output", text: asText(output), isMarkdown });
  if (output !== undefined && typeof output !== "string") entries.push(...sourceEntries(turns));
  if (changed?.length) entries.push({ kind: "result", title: "Files changed", text: changed.join("\n") });
  if (saved) entries.push({ kind: "result", title: "Saved to", text: saved });
  if (failed !== undefined) entries.push({ kind: "verdict", title: "Failed", text: failed, tone: "bad" });
  return entries;
}
