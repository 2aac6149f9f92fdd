import { useEffect, useMemo, useState } from "preact/hooks";
import { diffFiles } from "../diff-files.ts";
import type { ReportData } from "../shape.ts";
import { Changes } from "./changes.tsx";
import { Costs } from "./costs.tsx";
import { Graph } from "./graph.tsx";
import { Header } from "./header.tsx";
import { usePlace } from "./place.ts";
import { Result } from "./result.tsx";
import { Search, search } from "./search.tsx";
import { Supervision } from "./supervision.tsx";
import { TaskPanel } from "./task-panel.tsx";
import { Timeline } from "./timeline.tsx";
import { findLabel, type View } from "./view.ts";

const TABS = { Result, Graph, Timeline, Supervision, Changes, Cost: Costs };
type Tab = keyof typeof TABS;
const NAMES = Object.keys(TABS) as Tab[];

export function App({ data, connected }: { data: ReportData; connected: boolean }) {
  const [place, go] = usePlace();
  // A run that is watched from its start has no result to show for a long time.
  const [firstTab] = useState<Tab>(data.status === "running" ? "Graph" : "Result");
  const tab = NAMES.find((name) => name === place.tab) ?? firstTab;
  const [query, setQuery] = useState("");
  const select: View["select"] = (task, options) => go({ task }, options);

  const byId = useMemo(() => new Map(data.tasks.toReversed().map((task) => [task.id, task])), [data]);
  const files = useMemo(() => diffFiles(data.diff).length, [data.diff]);
  const { matches, found } = useMemo(() => search(data.tasks, query), [data, query]);

  useEffect(() => {
    addEventListener("keydown", (event) => event.key === "Escape" && select(undefined));
  }, []);

  function moveAmongTabs(event: KeyboardEvent) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = step && NAMES.at((NAMES.indexOf(tab) + step) % NAMES.length);
    if (!next) return;
    go({ tab: next }, { replace: true });
    document.getElementById(`tab-${next}`)?.focus();
  }

  const chosen = place.task === undefined ? undefined : findLabel(byId, place.task);
  const view: View = { data, byId, found, selected: chosen?.task.id, select };
  const counts: Partial<Record<Tab, number>> = {
    Changes: files,
    Supervision: data.barriers.length + data.reviews.length,
  };
  const Shown = TABS[tab];
  return (
    <>
      <Header data={data} connected={connected} />
      <main>
        <section class="card stage">
          <div class="bar">
            <div role="tablist" aria-label="Views of the run" onKeyDown={moveAmongTabs}>
              {NAMES.map((name) => (
                <button
                  type="button"
                  role="tab"
                  key={name}
                  id={`tab-${name}`}
                  aria-selected={name === tab}
                  tabIndex={name === tab ? 0 : -1}
                  onClick={() => go({ tab: name })}
                >
                  {name}
                  {counts[name] ? <span class="count">{counts[name]}</span> : null}
                </button>
              ))}
            </div>
            <Search query={query} setQuery={setQuery} matches={matches} label={place.task} view={view} />
          </div>
          <div role="tabpanel" aria-labelledby={`tab-${tab}`}>
            <Shown {...view} />
          </div>
        </section>
        {chosen && (
          <aside class="card" aria-label="Details" key={place.task}>
            <TaskPanel {...chosen} view={view} />
          </aside>
        )}
      </main>
    </>
  );
}
