import type { ComponentChildren } from "preact";
import { tokensOf } from "../../../journal/usage.ts";
import { callCounts, compact, cost, counted, duration, grouped, percent, tokenCounts } from "../../format.ts";
import { LOGO_PATH } from "../../page/logo.ts";
import type { ReportData } from "../shape.ts";
import { measureOf, shareOf } from "./costs.tsx";
import { countOf, Pill, Sign, statusCounts } from "./parts.tsx";
import { switchTheme } from "./theme.ts";

const Figure = ({ name, value, children }: { name: string; value: string; children: ComponentChildren }) => (
  <div>
    <dt>{name}</dt>
    <dd class="value">{value}</dd>
    <dd class="under">{children}</dd>
  </div>
);

export function Header({ data, connected }: { data: ReportData; connected: boolean }) {
  const { usage, supervision } = data;
  const tasks = data.tasks.filter(({ dropped }) => !dropped);
  const failedItems = countOf(
    tasks.flatMap(({ listed, units }) => (listed ? units : [])),
    "failed",
  );
  return (
    <header>
      <div class="title">
        <svg class="logo" viewBox="0 0 28 28" role="img" aria-label="Wavework">
          <rect width="28" height="28" rx="7" />
          <path d={LOGO_PATH} />
        </svg>
        <h1>{data.name}</h1>
        <Pill tone={data.status}>
          <Sign status={data.status} />
          {data.status === "waiting" ? "waiting for you" : data.status}
        </Pill>
        {data.live && <Pill tone={connected ? "running" : "stopped"}>{connected ? "watching" : "disconnected"}</Pill>}
        <span class="about">
          <code>{data.run}</code> ·{" "}
          {new Date(data.startedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}
          {data.resumes.length > 0 && ` · ${counted(data.resumes.length, "resume")}`}
        </span>
        <button type="button" class="icon" aria-label="Switch between light and dark" onClick={switchTheme}>
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <circle cx="8" cy="8" r="6" />
            <path class="solid" d="M8 2a6 6 0 0 1 0 12z" />
          </svg>
        </button>
      </div>
      <dl class="card figures">
        <Figure name="Tasks" value={grouped(tasks.length)}>
          {statusCounts(tasks)}
          {failedItems > 0 && <span class="bad"> · {counted(failedItems, "item")} failed</span>}
        </Figure>
        <Figure name="Time" value={duration(data.ms)}>
          critical path {duration(data.criticalMs)}
        </Figure>
        <Figure name="Lost at barriers" value={data.schedule === "eager" ? "none" : duration(data.barrierLossMs)}>
          {data.schedule === "eager"
            ? "the schedule is eager"
            : data.suggestEager
              ? "try --schedule eager"
              : `${percent(data.barrierLossMs, data.ms)} of the time`}
        </Figure>
        <Figure name="Tokens" value={compact(tokensOf(usage))}>
          {tokenCounts(usage)}
        </Figure>
        <Figure name="Cost" value={cost(usage.cost_usd)}>
          {callCounts(usage)}
        </Figure>
        {supervision.calls > 0 && (
          <Figure name="Supervision" value={percent(shareOf(supervision, usage), 1)}>
            of the {measureOf(usage)}, {counted(supervision.calls, "call")}
          </Figure>
        )}
      </dl>
      {data.caveat && <p class="caveat">{data.caveat}</p>}
    </header>
  );
}
