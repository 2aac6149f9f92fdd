import { useMemo } from "preact/hooks";
import { duration } from "../../format.ts";
import type { Span } from "../../timing.ts";
import type { TaskData } from "../shape.ts";
import { TaskRows } from "./task-rows.tsx";
import type { View } from "./view.ts";

/** Round times, at most six of them, from 0. */
function ticks(total: number): number[] {
  const steps = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 3e4, 6e4, 12e4, 3e5, 6e5, 18e5];
  const step = steps.find((each) => total / each <= 6) ?? Math.ceil(total / 6 / 36e5) * 36e5;
  return Array.from({ length: Math.ceil((total * 0.94) / step) }, (_, index) => index * step);
}

/** Merges spans that are less than `gap` apart, since they would share a pixel. */
function mergeClose(spans: Span[], gap: number): Span[] {
  const merged: Span[] = [];
  for (const [start, end] of spans) {
    const last = merged.at(-1);
    if (last && start - last[1] < gap) last[1] = end;
    else merged.push([start, end]);
  }
  return merged;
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
        <div class="number">Work</div>
      </div>
      {data.supervisorCalls.length > 0 && (
        <div class="row">
          <div class="name">Supervision</div>
          <div class="track">
            {rules()}
            {data.supervisorCalls.map(({ role, span }) => bar("supervisor", span, role))}
          </div>
          <div class="number">
            {duration(data.supervisorCalls.reduce((sum, { span }) => sum + span[1] - span[0], 0))}
          </div>
        </div>
      )}
    </>
  );
  const legend = [
    ["critical", `Critical path, ${duration(data.criticalMs)}`],
    ["work", "Other work"],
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
        {({ busy, wait, status, critical, attempts, ms }) => (
          <>
            <div class="track">
              {rules()}
              {wait && bar("wait", wait, "Waiting at the barrier")}
              {mergeClose(busy, total / 1000).map((span) =>
                bar(workKind({ status, critical }), span, critical ? "On the critical path" : "Work"),
              )}
            </div>
            <div class="number">{attempts ? duration(ms) : status}</div>
          </>
        )}
      </TaskRows>
    </>
  );
}
