import { useMemo } from "preact/hooks";
import type { Usage } from "../../../journal/state.ts";
import { tokensOf } from "../../../journal/usage.ts";
import { compact, cost, costliestFirst, counted, grouped, percent } from "../../format.ts";
import { TaskRows } from "./task-rows.tsx";
import type { View } from "./view.ts";

/** Shares are of the cost. Where that is unknown or nothing, they are of the tokens. */
export function shareOf(part: Usage, all: Usage): number {
  return all.cost_usd ? (part.cost_usd ?? 0) / all.cost_usd : tokensOf(part) / (tokensOf(all) || 1);
}

export const measureOf = (all: Usage): string => (all.cost_usd ? "cost" : "tokens");

const COLUMNS: Record<string, (usage: Usage, all: Usage) => string> = {
  Share: (usage, all) => percent(shareOf(usage, all), 1),
  Calls: ({ calls }) => grouped(calls),
  Reused: ({ reused }) => grouped(reused),
  In: ({ input_tokens }) => compact(input_tokens),
  Cached: ({ cached_tokens }) => compact(cached_tokens),
  Out: ({ output_tokens }) => compact(output_tokens),
  Cost: ({ cost_usd }) => cost(cost_usd),
};

export function Costs(view: View) {
  const { data, found } = view;
  const all = data.usage;
  const tasks = useMemo(() => found.toSorted((a, b) => costliestFirst(a.usage, b.usage)), [found]);
  const columns = Object.entries(COLUMNS).filter(([title]) => title !== "Reused" || all.reused > 0);
  const numbers = (usage?: Usage) =>
    columns.map(([title, textOf]) => (
      <div key={title} class={`number ${title.toLowerCase()}`}>
        {usage ? textOf(usage, all) : title}
      </div>
    ));
  const heading = (name: string) => (
    <div class="row heading">
      <div class="name">{name}</div>
      <div class="track" />
      {numbers()}
    </div>
  );
  const cells = (usage: Usage, kind: string) => {
    const share = shareOf(usage, all);
    return (
      <>
        <div class="track">{share > 0 && <i class={`span thin ${kind}`} style={{ width: `${100 * share}%` }} />}</div>
        {numbers(usage)}
      </>
    );
  };
  const table = (title: string, rows: [string, Usage][], kind: string) =>
    rows.length > 0 && (
      <div class="sums">
        {heading(title)}
        {rows.map(([name, usage]) => (
          <div class="row" key={name}>
            <div class="name">
              <span>{name}</span>
            </div>
            {cells(usage, kind)}
          </div>
        ))}
      </div>
    );
  const head = (
    <>
      {table("By tier", data.byTier, "work")}
      {table("Supervision", data.byRole, "supervisor")}
      {heading("By task")}
    </>
  );
  return (
    <>
      <div class="legend">
        <span>
          The bars are shares of the {measureOf(all)}
          {all.cost_usd === null && ", since some calls have no price"}.
        </span>
        {all.cache_saved_usd > 0 && <span>Prompt caches saved {cost(all.cache_saved_usd)}.</span>}
        {all.reused > 0 && <span>Stored replies answered {counted(all.reused, "call")}, at no cost.</span>}
      </div>
      <TaskRows tasks={tasks} view={view} label="Tasks by cost" head={head}>
        {({ usage }) => cells(usage, "critical")}
      </TaskRows>
    </>
  );
}
