import { useEffect, useRef } from "preact/hooks";
import { grouped } from "../../format.ts";
import type { TaskData } from "../shape.ts";
import { type Match, MatchRow, unitMatches } from "./matches.tsx";
import type { View } from "./view.ts";

const MOST_SHOWN = 8;

/** The tasks and items that hold the query, and the tasks that are or have one of them. */
export function search(tasks: TaskData[], query: string): { matches: Match[]; found: TaskData[] } {
  const wanted = query.trim().toLowerCase();
  if (!wanted) return { matches: [], found: tasks };
  const holds = (...texts: (string | undefined)[]) => texts.join(" ").toLowerCase().includes(wanted);
  const byTask = tasks.map((task): Match[] => {
    const { id, specialist, status, reason, listed } = task;
    // A task's name alone stands for all of its items.
    const isNamed = holds(id);
    const items = unitMatches(task).filter(
      (item) => !isNamed && holds(item.label, item.status, item.value, item.reason),
    );
    const isMatch = items.length === 0 && holds(id, specialist, status, listed ? "" : reason);
    return isMatch ? [{ label: id, status, reason }] : items;
  });
  return { matches: byTask.flat(), found: tasks.filter((_, at) => byTask[at]?.length) };
}

interface Props {
  query: string;
  setQuery(query: string): void;
  matches: Match[];
  /** The selected task or item. */
  label?: string;
  view: View;
}

export function Search({ query, setQuery, matches, label, view }: Props) {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target === input.current) return;
      event.preventDefault();
      input.current?.focus();
    });
  }, []);

  function onKeyDown(event: KeyboardEvent) {
    const next = matches[(matches.findIndex((match) => match.label === label) + 1) % matches.length];
    if (event.key === "Enter" && next) view.select(next.label, { replace: label !== undefined });
    if (event.key !== "Escape") return;
    if (query) event.stopPropagation();
    else input.current?.blur();
    setQuery("");
  }

  return (
    <div class="search">
      <input
        ref={input}
        type="search"
        aria-label="Find tasks and items by name, value, status or reason"
        placeholder="Find tasks and items  /"
        value={query}
        onInput={(event) => setQuery(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {query.trim() && (
        // biome-ignore lint/a11y/noStaticElementInteractions: Safari gives a clicked button no focus, so the box must keep it
        <div
          class="card matches"
          onMouseDown={(event) => event.preventDefault()}
          onMouseUp={() => setTimeout(() => input.current?.blur())}
        >
          {matches.slice(0, MOST_SHOWN).map((match) => (
            <MatchRow key={match.label} match={match} view={view} />
          ))}
          <p class="under">
            {grouped(matches.length)} found{matches.length > 1 && ". Enter goes to the next."}
          </p>
        </div>
      )}
    </div>
  );
}
