import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { diffFiles } from "../diff-files.ts";
import type { ReportData } from "../shape.ts";
import { Changes } from "./changes.tsx";
import { Costs } from "./costs.tsx";
import { Graph } from "./graph.tsx";
import { Header } from "./header.tsx";
import { RunPanel } from "./run-panel.tsx";
import { Supervision } from "./supervision.tsx";
import { TaskPanel } from "./task-panel.tsx";
import { Timeline } from "./timeline.tsx";
import type { View } from "./view.ts";

const TABS = { Graph, Timeline, Supervision, Changes, Cost: Costs };
type Tab = keyof typeof TABS;
const NAMES = Object.keys(TABS) as Tab[];

function placeInAddress(): { tab: Tab; task?: string } {
  const stored = new URLSearchParams(location.hash.slice(1));
  return { tab: NAMES.find((name) => name === stored.get("tab")) ?? "Graph", task: stored.get("task") ?? undefined };
}

export function App({ data, connected }: { data: ReportData; connected: boolean }) {
  const [{ tab, task: selected }, setPlace] = useState(placeInAddress);
  const [query, setQuery] = useState("");
  const search = useRef<HTMLInputElement>(null);
  const select = (task: string | undefined) => setPlace((place) => ({ ...place, task }));
  const open = (name: Tab) => setPlace((place) => ({ ...place, tab: name }));

  const byId = useMemo(() => new Map(data.tasks.toReversed().map((task) => [task.id, task])), [data]);
  const files = useMemo(() => diffFiles(data.diff).length, [data.diff]);
  const found = useMemo(() => {
    const wanted = query.trim().toLowerCase();
    return data.tasks.filter(({ id, specialist, status }) =>
      `${id} ${specialist} ${status}`.toLowerCase().includes(wanted),
    );
  }, [data, query]);

  useEffect(() => {
    history.replaceState(null, "", `#${new URLSearchParams({ tab, ...(selected && { task: selected }) })}`);
  }, [tab, selected]);
  useEffect(() => {
    addEventListener("hashchange", () => setPlace(placeInAddress()));
    addEventListener("keydown", (event) => {
      if (event.target === search.current) return;
      if (event.key === "Escape") select(undefined);
      if (event.key !== "/") return;
      event.preventDefault();
      search.current?.focus();
    });
  }, []);

  function moveAmongTabs(event: KeyboardEvent) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = step && NAMES.at((NAMES.indexOf(tab) + step) % NAMES.length);
    if (!next) return;
    open(next);
    document.getElementById(`tab-${next}`)?.focus();
  }

  function selectNextFound(event: KeyboardEvent) {
    if (event.key === "Enter") select(found[(found.findIndex(({ id }) => id === selected) + 1) % found.length]?.id);
  }

  const view: View = { data, byId, found, selected, select };
  const task = selected === undefined ? undefined : byId.get(selected);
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
                  onClick={() => open(name)}
                >
                  {name}
                  {counts[name] ? <span class="count">{counts[name]}</span> : null}
                </button>
              ))}
            </div>
            <input
              ref={search}
              type="search"
              aria-label="Find tasks by id, specialist or status"
              placeholder="Find tasks  /"
              onInput={(event) => setQuery(event.currentTarget.value)}
              onKeyDown={selectNextFound}
            />
          </div>
          <div role="tabpanel" aria-labelledby={`tab-${tab}`}>
            <Shown {...view} />
          </div>
        </section>
        <aside class="card" aria-label="Details" key={task?.id}>
          {task ? <TaskPanel task={task} view={view} /> : <RunPanel {...view} />}
        </aside>
      </main>
    </>
  );
}
