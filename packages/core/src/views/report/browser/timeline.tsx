import { useMemo } from "preact/hooks";
import type { Span } from "../../../journal/state.ts";
import { duration } from "../../format.ts";
import { lengthOf, mergeSpans } from "../../spans.ts";
import type { TaskData } from "../shape.ts";
import { TaskRows } from "./task-rows.tsx";
import type { View } from "./view.ts";

/** Round times, at most six of them, from 0. */
function ticks(total: number): number[] {
  const steps = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 3e4, 6e4, 12e4, 3e5, 6e5, 18e5];
  const step = steps.find((each) => total / each <= 6) ?? Math.ceil(total / 6 / 36e5) * 36e5;
  return Array.from({ length: Math.ceil((total * 0.94) / step) }, (_, index) => index * step);
}

/** The class that colours a task's bars. */
function workKind({ status, critical }: Pick<TaskData, "status" | "critical">): string {
  if (status === "failed") return "failed";
  return critical ? "critical" : "work";
}

export function Timeline(view: View) {
  const { data, found } = view;
  const total = Math.max(1, data.ms);
  const share = (ms: number) => `${(100 * ms) / total}%`;
  const tasks = useMemo(() => {
    const start = ({ busy }: TaskData) => busy[0]?.[0] ?? total;
    return found.toSorted((a, b) => start(a) - start(b));
  }, [found, total]);

  const bar = (kind: string, [start, end]: Span, title: string) => (
    <i
      class={`span ${kind}`}
      title={`${title}: ${duration(end - start)}`}
      style={{ left: share(start), width: share(end - start) }}
    />
  );
  const rules = () => [
    ...ticks(total).map((at) => <i key={at} class="rule" style={{ left: share(at) }} />),
    ...data.resumes.map((at) => <i key={`r${at}`} class="rule resume" title="Resumed" style={{ left: share(at) }} />),
  ];
  const extraRow = (name: string, parts: { role: string; span: Span }[], kind: string) =>
    parts.length > 0 && (
      <div class="row">
        <div class="name">{name}</div>
        <div class="track">
          {rules()}
          {parts.map(({ role, span }) => bar(kind, span, role))}
        </div>
        <div class="number">{duration(lengthOf(parts.map(({ span }) => span)))}</div>
      </div>
    );
  // Spans this close would share a pixel.
  const visible = (spans: Span[]) => mergeSpans(spans, total / 1000);
  const head = (
    <>
      <div class="row">
        <div class="name">Task</div>
        <div class="track">
          {ticks(total).map((at) => (
            <span key={at} class="tick" style={{ left: share(at) }}>
              {at ? duration(at) : "0"}
            </span>
          ))}
        </div>
        <div class="number">Time</div>
      </div>
      {extraRow("Supervision", data.supervisorCalls, "supervisor")}
      {extraRow(
        "Final checks",
        data.checkSpans.map((span) => ({ role: "Final checks", span })),
        "critical verifying",
      )}
    </>
  );
  const legend = [
    ["critical", `Critical path, ${duration(data.criticalMs)}`],
    ["work", "Other work"],
    (data.checkSpans.length > 0 || data.tasks.some(({ verifying }) => verifying)) && [
      "work verifying",
      "Checks and the judge",
    ],
    data.tasks.some(({ status }) => status === "failed") && ["failed", "Failed"],
    data.schedule === "waves" && ["wait", `Waiting at a barrier, ${duration(data.barrierLossMs)} lost`],
    data.supervisorCalls.length > 0 && ["supervisor", "Supervision"],
    data.resumes.length > 0 && ["resume", "Resumed"],
  ].filter((entry) => entry !== false);

  return (
    <>
      <div class="legend">
        {legend.map(([kind, text]) => (
          <span key={kind}>
            <i class={`span ${kind}`} />
            {text}
          </span>
        ))}
      </div>
      <TaskRows tasks={tasks} view={view} label="Tasks over time" head={head}>
        {({ busy, verifying = [], waits = [], status, critical, attempts, ms }) => (
          <>
            <div class="track">
              {rules()}
              {waits.map((span) => bar("wait", span, "Waiting at the barrier"))}
              {visible(busy).map((span) =>
                bar(workKind({ status, critical }), span, critical ? "On the critical path" : "Work"),
              )}
              {visible(verifying).map((span) => bar("verifying", span, "Checks and the judge"))}
            </div>
            <div class="number">{attempts ? duration(ms) : status}</div>
          </>
        )}
      </TaskRows>
    </>
  );
}
