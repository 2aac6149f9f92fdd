import { counted, listed } from "../../format.ts";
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
            {decision && <Pill tone={decision.next === "replan" ? "stopped" : ""}>{decision.next}</Pill>}
            {decision?.goal_met && <Pill tone="done">goal met</Pill>}
            <TaskLinks ids={ids} view={view} />
          </div>
          {decision?.reason && <Text text={decision.reason} />}
          {distillate && (
            <div class="distillate">
              <h3>Distillate</h3>
              <Text text={distillate} />
            </div>
          )}
        </article>
      ))}
      {reviews.map(({ by, approved, files, findings }, index) => (
        <article class="round" key={index}>
          <div class="links">
            <h2>Review {index + 1}</h2>
            <Pill tone={approved ? "done" : "failed"}>{approved ? "approved" : "not approved"}</Pill>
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
          <h2>Checks on the workspace</h2>
          <Entries entries={checks} />
        </article>
      )}
    </div>
  );
}
