// A task's output as a file.

import { type Outcome, stringifyJson } from "@wavework/sdk";
import { readsWorkspace } from "../graph/items.ts";
import { withDependants } from "../graph/relatives.ts";
import { asText, render } from "../graph/render.ts";
import type { CheckUse, Step, Task } from "../graph/task.ts";
import { callsModel, isModelWork } from "../graph/traits.ts";
import type { Attempt } from "../journal/state.ts";
import { MARKER } from "../secrets/redactor.ts";
import { haltIfFull } from "../workspace/full-disk.ts";
import type { Job, Unit } from "./flow.ts";
import { checkNotLostInFormat1 } from "./format-1.ts";
import { readerFor } from "./reader.ts";
import { attemptsOf } from "./record.ts";

/** Whether a step's answer is a model's text, and becomes a file. */
export function isSavedAnswer({ job: { task, flow } }: Unit, step: Step): boolean {
  return (
    task.save !== undefined &&
    step === task.steps.at(-1) &&
    !step.schema &&
    isModelWork(flow.program.registry, step.specialist)
  );
}

const savePath = ({ job, scope }: Unit): string => render(job.task.save ?? [], scope);

/** It names only the kind of a file whose path varies, so that items and rows keep the same instructions. */
export function saveNote({ save = [] }: Task): string {
  const isFixed = save.every((part) => typeof part === "string");
  const last = save.at(-1);
  const ending = typeof last === "string" ? /\.\w+$/.exec(last)?.[0] : undefined;
  const file = isFixed ? `the file ${save.join("")}` : `a ${ending ? `${ending} ` : ""}file`;
  return `Your final answer is saved, exactly as you give it, as ${file}. So answer with that file's whole content and nothing else: no introduction, no remarks, and no code fence around it.`;
}

const ONE_FENCE = /^\s*(`{3,}|~{3,})([^\n`]*)\n([\s\S]*\n)? {0,3}\1\s*$/;
const MARKDOWN = /^(md|mdx|markdown)$/i;

const PROSE_FILE = /\.(md|mdx|markdown|txt|rst|adoc|html?)$|(^|\/)(README|NOTES)$/i;
/** A fence at the start, or just under a sentence or two. No source or data file starts so. */
const OPENS_WITH_FENCE = /^\s*(\p{Lu}[^\n]*[.:!][^\S\n]*\n\s*){0,3}```/u;

/** Whether an answer becomes a file that a list of sources below it would spoil. */
export const isSavedAsData = (unit: Unit, step: Step): boolean =>
  isSavedAnswer(unit, step) && (!PROSE_FILE.test(savePath(unit)) || /\.html?$/i.test(savePath(unit)));

/** An answer as its file's content. It fails if it is a code block with remarks around it, which are no part of the file. */
export function fileFrom(answer: string, unit: Unit): Outcome {
  const output = withoutOuterFence(answer, savePath(unit));
  if (PROSE_FILE.test(savePath(unit)) || !OPENS_WITH_FENCE.test(output)) return { output };
  return {
    failed: "the answer must be the file's content alone, and it has a code fence with other text around it",
    output,
  };
}

function withoutOuterFence(answer: string, path: string): string {
  const [, fence, label = "", content = ""] = ONE_FENCE.exec(answer) ?? [];
  if (!fence) return answer;
  const language = label.trim();
  // In a Markdown file, a block of another language is the content.
  const isMarkdownFile = MARKDOWN.test(path.split(".").at(-1) ?? "");
  if (isMarkdownFile && language && !MARKDOWN.test(language) && !/^(text|txt|plain)/i.test(language)) return answer;

  const inner = content.split("\n").filter((line) => line.startsWith(fence));
  // In two blocks with prose between, the first inner fence closes one. In a wrapped file it opens one, and has a label.
  const isSeveralBlocks = inner[0]?.trim() === fence && !MARKDOWN.test(language);
  return isSeveralBlocks || inner.length % 2 === 1 ? answer : content;
}

/** Under `review: always` a file is saved once the result is approved, unless the run itself may need it sooner. */
export function waitsForApproval({ flow: { program, graph, caller, result }, task }: Job): boolean {
  if (caller || result !== undefined || program.review !== "always") return false;
  const { registry } = program;
  const readsFiles = (check: CheckUse) => !registry.checks.get(check.name)?.needsReport;
  const mayReadFiles = (other: Task) =>
    readsWorkspace(other) ||
    other.checks.some(readsFiles) ||
    other.steps.some(
      ({ specialist, attach }) => attach || specialist.tools.length > 0 || !callsModel(registry, specialist),
    );
  const later = withDependants(graph, task.id);
  later.delete(task.id);
  return !program.checks.some(readsFiles) && ![...later].some((id) => mayReadFiles(graph.tasks.get(id) as Task));
}

/** Writes a verified unit's output to its `save` path, unless that has been done. Throws if it cannot. */
export async function saveOutput(unit: Unit): Promise<void> {
  if (!unit.latest) return;
  const { place, attempt } = unit.latest;
  const { workspace, checkouts, journal, control, host } = unit.job.flow.run;
  const path = savePath(unit);
  if (attempt.saved === path) {
    // An evaluation saves to the case's own tree alone.
    const files = host.isTrial && checkouts ? await checkouts.forReaders() : workspace;
    if (await readerFor(files, place.task).exists(path)) return;
  }

  const { output } = attempt;
  const content = typeof output === "string" ? asPrinted(output, attempt) : `${stringifyJson(output, 2)}\n`;
  checkNotLostInFormat1(unit, content);
  const [secret] = content.includes(MARKER) ? secretsBehindMarker(unit) : [];
  if (secret) {
    throw new Error(
      `it has ${MARKER} in place of the secret ${secret}, which no model is shown. Put the secret in with a \`run\` task`,
    );
  }
  const saved = await workspace.save(path, content).catch(haltIfFull(control));
  journal.emit({ type: "saved", ...place, path, ...saved });
  await checkouts?.tree.noteSaved(saved.file);
}

/** A command's output lacks its final newline, and a file must not. */
function asPrinted(output: string, { commands }: Attempt): string {
  const printed = commands?.at(-1)?.result?.stdout;
  return printed?.replace(/\r?\n$/, "") === output ? printed : output;
}

/**
 * The secrets that a marker in a unit's output may stand for: those that any model of the run saw as markers, since
 * one task's answer is the next one's prompt. None if the marker is plain text in the spec or in the unit's material.
 */
function secretsBehindMarker(unit: Unit): string[] {
  const { flow } = unit.job;
  const { redactor, journal } = flow.run;
  const steps = [...flow.graph.tasks.values()].flatMap((task) => task.steps);
  const written = steps.flatMap(({ prompt, specialist }) => [...prompt, ...specialist.instructions]);
  if (written.some((part) => typeof part === "string" && part.includes(MARKER))) return [];

  const turns = attemptsOf(unit).flatMap((attempts) => attempts.flatMap((attempt) => attempt.turns));
  const material = [
    asText([unit.scope.item ?? null, unit.scope.inputs]),
    ...turns.flatMap(({ results }) => results.map((result) => result?.output ?? "")),
  ].join("\n");
  const isMaterial = material.includes(MARKER) && redactor.matches(material).length === 0;
  return isMaterial ? [] : [...journal.state.hiddenFromModels];
}
