import { useMemo } from "preact/hooks";
import { counted } from "../../format.ts";
import { AdviceLines } from "./copy.tsx";
import { Block } from "./entries.tsx";
import { type Match, MatchRow, unitMatches } from "./matches.tsx";
import { Fold, firstLineOf, Paged, TaskLinks } from "./parts.tsx";
import { Prose } from "./prose.tsx";
import type { View } from "./view.ts";

const HEADINGS: Record<string, string> = {
  failed: "The run failed",
  stopped: "The run stopped",
  interrupted: "The run was interrupted",
};

/** What a run needs of its reader: the questions that wait, why it is not done, and what failed. */
export function Attention(view: View) {
  const { status, reason, waits, isRunning, resume, tasks } = view.data;
  const failures = useMemo(
    () =>
      tasks.flatMap((task): Match[] => {
        if (task.dropped) return [];
        const items = unitMatches(task).filter((match) => match.status === "failed");
        return items.length === 0 && task.status === "failed" ? [{ ...task, label: task.id }] : items;
      }),
    [tasks],
  );
  const listsTheReason = failures.some((failure) => failure.reason && reason?.includes(failure.reason.slice(0, 40)));

  return (
    <>
      <Paged items={waits} size={5}>
        {({ task, question, replies }) => (
          <section class="callout waiting" key={task}>
            <div class="links">
              <h2>Waiting for you</h2>
              <TaskLinks ids={[task]} view={view} />
            </div>
            <Prose text={question} />
            {isRunning && (
              <p class="under">
                The run is still going. Answer in its terminal if it asks there, or else once it has stopped.
              </p>
            )}
            <AdviceLines lines={replies} />
          </section>
        )}
      </Paged>
      {reason && status === "waiting" && <p class="under text">The run stopped: {reason}</p>}
      {reason && status !== "waiting" && (
        <Block
          kind="verdict"
          title={HEADINGS[status] ?? "Reason"}
          text={listsTheReason ? firstLineOf(reason) : reason}
          tone={status === "failed" ? "bad" : undefined}
        />
      )}
      {failures.length > 0 && (
        <Fold
          class="failures"
          open={status !== "done"}
          head={
            <>
              <b class="bad">{counted(failures.length, "failure")}</b>
              {status === "done" && <span class="subject">which the run went on without</span>}
            </>
          }
        >
          <Paged items={failures} size={20}>
            {(match) => <MatchRow key={match.label} match={match} view={view} />}
          </Paged>
        </Fold>
      )}
      {resume && <AdviceLines lines={[resume]} />}
    </>
  );
}
