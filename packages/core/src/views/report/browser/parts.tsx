import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { tokensOf } from "../../../journal/usage.ts";
import { compact, cost, duration, grouped } from "../../format.ts";
import type { Status, TaskData } from "../shape.ts";
import { findLabel, type View } from "./view.ts";

const SIGNS: Record<Status, string> = {
  done: "M4.8 8.3l2.2 2.2 4.2-4.6",
  failed: "M5.5 5.5l5 5m0-5l-5 5",
  skipped: "M5 8h6",
  pending: "",
  running: "M8 3.8A4.2 4.2 0 1 1 3.8 8",
  stopped: "M6.3 5.3v5.4m3.4-5.4v5.4",
  interrupted: "M6.3 5.3v5.4m3.4-5.4v5.4",
  waiting: "M8 4.5V8l2.4 1.6",
};

export const Sign = ({ status }: { status: Status }) => (
  <svg class={`sign ${status}`} viewBox="0 0 16 16" role="img" aria-label={status}>
    <circle cx="8" cy="8" r="7.5" />
    <path d={SIGNS[status]} />
  </svg>
);

export const Pill = ({ tone = "", children }: { tone?: string; children: ComponentChildren }) => (
  <span class={`pill ${tone}`}>{children}</span>
);

export const Empty = ({ children }: { children: ComponentChildren }) => <p class="empty">{children}</p>;

const LONG_TEXT = 2400;

export function Text({ text, code }: { text: string; code?: boolean }) {
  const [whole, setWhole] = useState(false);
  const cut = !whole && text.length > LONG_TEXT * 1.5;
  return (
    <div class={code ? "text code" : "text"}>
      {cut ? `${text.slice(0, LONG_TEXT)}…` : text}
      {cut && (
        <button type="button" class="more" onClick={() => setWhole(true)}>
          Show all {grouped(text.length)} characters
        </button>
      )}
    </div>
  );
}

/** A list that shows its first page, and the next ones on request. */
export function Paged<T>(props: { items: T[]; size: number; children: (item: T, index: number) => ComponentChildren }) {
  const { items, size, children } = props;
  const [shown, setShown] = useState(size);
  return (
    <>
      {items.slice(0, shown).map((item, index) => children(item, index))}
      {items.length > shown && (
        <button type="button" class="more" onClick={() => setShown(shown * 4)}>
          Show more ({grouped(items.length - shown)} left)
        </button>
      )}
    </>
  );
}

/** Its content is drawn only while it is open. */
export function Fold(props: { class: string; open?: boolean; head: ComponentChildren; children: ComponentChildren }) {
  const [open, setOpen] = useState(props.open ?? false);
  return (
    <details class={`fold ${props.class}`} open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{props.head}</summary>
      {open && props.children}
    </details>
  );
}

/** `ids` are tasks, or items as `ID[2]`. */
export const TaskLinks = ({ ids, view }: { ids: string[]; view: View }) => (
  <span class="links">
    <Paged items={ids} size={12}>
      {(id) => {
        const { task, item } = findLabel(view.byId, id) ?? {};
        const status = item === undefined ? task?.status : task?.units[item]?.status;
        return (
          <button type="button" class="link" key={id} disabled={!task} onClick={() => view.select(id)}>
            {status && <Sign status={status} />}
            {id}
          </button>
        );
      }}
    </Paged>
  </span>
);

export const figuresOf = ({ attempts, ms, usage }: TaskData): string =>
  [
    attempts > 0 && duration(ms),
    usage.calls > 0 && `${compact(tokensOf(usage))} tok`,
    usage.calls > 0 && usage.cost_usd !== null && cost(usage.cost_usd),
    usage.reused > 0 && `${grouped(usage.reused)} reused`,
  ]
    .filter(Boolean)
    .join(" · ");

const STATUSES: Status[] = ["done", "running", "waiting", "failed", "skipped", "pending"];

export const countOf = (all: { status: Status }[], wanted: Status): number =>
  all.filter(({ status }) => status === wanted).length;

export const statusCounts = (all: { status: Status }[]): string =>
  STATUSES.flatMap((status) => (countOf(all, status) ? `${grouped(countOf(all, status))} ${status}` : [])).join(", ");

export const firstLineOf = (text: string): string => text.trim().replace(/\n.*/s, " …");
