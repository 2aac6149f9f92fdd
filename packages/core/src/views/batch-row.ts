import type { RowStory } from "../fanout/row-story.ts";
import { asText } from "../graph/render.ts";
import { resultOf } from "../journal/result.ts";
import { spending } from "./format.ts";
import { taskDetail } from "./task-detail.ts";
import { hanging, line, mark, paintFor, tinted } from "./terminal.ts";

/** What `show BATCH ROW --json` prints. */
export function rowResult({ run, ...row }: RowStory) {
  return { ...row, tasks: resultOf(run).tasks, usage: run.usage };
}

/** A row's cells, then everything that each of its tasks did. */
export function* rowDetail(story: RowStory, color: boolean): Generator<string> {
  const { row, status, reason, columns, run } = story;
  const paint = paintFor(color);
  const variant = story.variant && line([story.variant.spec, story.variant.tier ?? []].flat().join(" on "));
  const facts = [`${line(story.items)}:${story.line}`, variant ?? [], spending(run.usage)].flat().join(" · ");
  const [tone, word] = story.variant ? scoreOf(story) : [status, status];
  yield `${mark(paint, tone)} ${paint.bold(`Row ${row}`)} ${tinted(paint, tone, word)} · ${facts}`;
  if (reason) yield `  ${hanging(reason, "  ")}`;
  for (const [name, value] of Object.entries(columns))
    yield `  ${paint.dim(`${line(name)}:`)} ${hanging(asText(value))}`;
  for (const id of run.tasks.keys()) {
    yield "";
    yield* taskDetail(run, id, { color });
  }
}

/** The status whose mark and colour fit a row of an evaluation, and the word for it. */
function scoreOf({ score }: RowStory): ["done" | "failed" | "pending", string] {
  if (!score) return ["pending", "unscored"];
  return score.passed ? ["done", "passed"] : ["failed", "failed"];
}
