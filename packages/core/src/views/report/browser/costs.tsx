import { useMemo } from "preact/hooks";
import type { Usage } from "../../../journal/state.ts";
import { tokensOf } from "../../../journal/usage.ts";
import { compact, cost, costliestFirst, grouped, percent } from "../../format.ts";
import { TaskRows } from "./task-rows.tsx";
import type { View } from "./view.ts";

const Heading = ({ name }: { name: string }) => (
  <div class="row heading">
    <div class="name">{name}</div>
    <div class="track" />
    {["Tokens", "Calls", "In", "Cached", "Out", "Cost"].map((title) => (
      <div key={title} class={`number ${title.toLowerCase()}`}>
        {title}
      </div>
    ))}
  </div>
);

function Cells({ usage, all, kind }: { usage: Usage; all: Usage; kind: string }) {
  const share = tokensOf(usage) / (tokensOf(all) || 1);
  return (
    <>
      <div class="track">{share > 0 && <i class={`span thin ${kind}`} style={{ width: `${100 * share}%` }} />}</div>
      <div class="number tokens">{percent(share, 1)}</div>
      <div class="number calls">{grouped(usage.calls)}</div>
      <div class="number in">{compact(usage.input_tokens)}</div>
      <div class="number cached">{compact(usage.cached_tokens)}</div>
      <div class="number out">{compact(usage.output_tokens)}</div>
      <div class="number cost">{cost(usage.cost_usd)}</div>
    </>
  );
}

export function Costs(view: View) {
  const { data, found } = view;
  const tasks = useMemo(() => found.toSorted((a, b) => costliestFirst(a.usage, b.usage)), [found]);
  const table = (title: string, rows: [string, Usage][], kind: string) =>
    rows.length > 0 && (
      <div class="sums">
        <Heading name={title} />
        {rows.map(([name, usage]) => (
          <div class="row" key={name}>
            <div class="name">
              <span>{name}</span>
            </div>
            <Cells usage={usage} all={data.usage} kind={kind} />
          </div>
        ))}
      </div>
    );
  const head = (
    <>
      {table("By tier", data.byTier, "work")}
      {table("Supervision", data.byRole, "supervisor")}
      <Heading name="By task" />
    </>
  );
  return (
    <TaskRows tasks={tasks} view={view} label="Tasks by cost" head={head}>
      {({ usage }) => <Cells usage={usage} all={data.usage} kind="critical" />}
    </TaskRows>
  );
}
