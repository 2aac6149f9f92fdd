import { AdviceLines } from "./copy.tsx";
import { Diff } from "./diff.tsx";
import { Empty, Pill, TaskLinks, Text } from "./parts.tsx";
import type { View } from "./view.ts";

export function Changes(view: View) {
  const { diff, changes, tasks } = view.data;
  const writers = tasks.filter(({ units }) => units.some(({ merged }) => merged !== undefined)).map(({ id }) => id);
  if (!diff && changes.length === 0) return <Empty>No change to the workspace is on record.</Empty>;
  return (
    <div class="scroll page">
      <article class="round">
        <ChangesSummary {...view} />
        {writers.length > 0 && (
          <div class="links">
            <span class="under">Each task's own changes:</span>
            <TaskLinks ids={writers} view={view} />
          </div>
        )}
      </article>
      <Diff diff={diff} />
    </div>
  );
}

/** The latest review's verdict, and what became of the changes. */
export function ChangesSummary(view: View) {
  const { reviews, changes } = view.data;
  const review = reviews.at(-1);
  return (
    <>
      {review ? (
        <div class="links">
          <span>{reviews.length > 1 ? `Review ${reviews.length}` : "The review"}</span>
          <ReviewVerdict approved={review.approved} />
          <TaskLinks ids={[review.by]} view={view} />
        </div>
      ) : (
        <p class="under">There has been no review.</p>
      )}
      {review?.findings.map((text) => (
        <div class="finding" key={text}>
          <Text text={text} />
        </div>
      ))}
      <AdviceLines lines={changes} />
    </>
  );
}

export const ReviewVerdict = ({ approved }: { approved: boolean }) => (
  <Pill tone={approved ? "done" : "failed"}>{approved ? "approved" : "not approved"}</Pill>
);
