import type { Decision } from "../../../journal/events.ts";
import { counted, listed } from "../../format.ts";
import { ReviewVerdict } from "./changes.tsx";
import { Distillate } from "./distillate.tsx";
import { Entries } from "./entries.tsx";
import { Empty, Pill, TaskLinks, Text } from "./parts.tsx";
import type { View } from "./view.ts";

/** Each barrier's decision and distillate, then the rounds of review. */
export function Supervision(view: View) {
  const { barriers, reviews, checks } = view.data;
  if (barriers.length + reviews.length + checks.length === 0) {
    return (
      <Empty>
        This run has no distillates and no review. A spec with a goal has the first, and a writer's changes get the
        second.
      </Empty>
    );
  }
  return (
    <div class="scroll page">
      {barriers.map(({ title, ids, decision, distillate }) => (
        <article class="round" key={ids.join(" ")}>
          <div class="links">
            <h2>{title}</h2>
            {decision && <Outcome {...decision} />}
            <TaskLinks ids={ids} view={view} />
          </div>
          {decision?.reason && <Text text={decision.reason} />}
          {distillate && <Distillate text={distillate} />}
        </article>
      ))}
      {reviews.map(({ by, approved, files, findings }, index) => (
        <article class="round" key={index}>
          <div class="links">
            <h2>Review {index + 1}</h2>
            <ReviewVerdict approved={approved} />
            <TaskLinks ids={[by]} view={view} />
          </div>
          <p class="under">
            {counted(files.length, "changed file")}
            {files.length > 0 && `: ${listed(files)}`}
          </p>
          <Entries
            entries={findings.map((text) => ({
              kind: "verdict",
              title: "Finding",
              text,
              tone: approved ? undefined : "bad",
            }))}
          />
        </article>
      ))}
      {checks.length > 0 && (
        <article class="round">
          <h2>Final checks</h2>
          <Entries entries={checks} />
        </article>
      )}
    </div>
  );
}

/** Going on as planned needs no label. */
function Outcome({ next, goal_met }: Decision) {
  if (next === "replan") return <Pill tone="stopped">asked for a new plan</Pill>;
  if (goal_met) return <Pill tone="done">goal met</Pill>;
  return next === "stop" ? <Pill tone="failed">gave up</Pill> : null;
}
