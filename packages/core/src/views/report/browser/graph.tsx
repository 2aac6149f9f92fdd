import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { counted, duration } from "../../format.ts";
import type { TaskData, WaveData } from "../shape.ts";
import { Empty, figuresOf, Sign } from "./parts.tsx";
import { ownerOf, scopeOf, type View } from "./view.ts";
import { scrollToShow, useViewport, visibleIndexes } from "./viewport.ts";

// In pixels.
const MARGIN = 24;
const COLUMN_GAP = 60;
const HEAD_HEIGHT = 60;
const NODE_HEIGHT = 72;
const ROW_HEIGHT = 86;
const DISTILLATE_HEIGHT = 230;

/** More edges than this are a blur, so then only the selected task's are drawn. */
const MOST_EDGES = 400;
const MOVES: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
};

/** The graph of one spec: the selected task's, or the one chosen from the menu. */
export function Graph(view: View) {
  const { flows } = view.data;
  const [chosen, choose] = useState("");
  useLayoutEffect(() => {
    if (view.selected !== undefined) choose(scopeOf(view.selected));
  }, [view.selected]);
  const flow = flows.find(({ scope }) => scope === chosen) ?? flows[0];
  if (!flow?.waves.length) return <Empty>No task has been scheduled.</Empty>;
  return (
    <>
      {flows.length > 1 && (
        <label class="legend">
          Spec
          <select value={flow.scope} onChange={(event) => choose(event.currentTarget.value)}>
            {flows.map(({ scope }) => (
              <option key={scope} value={scope}>
                {scope.slice(0, -1) || view.data.name}
              </option>
            ))}
          </select>
        </label>
      )}
      <Waves key={flow.scope} waves={flow.waves} view={view} />
    </>
  );
}

function Waves({ waves, view }: { waves: WaveData[]; view: View }) {
  const { byId, selected = "", select } = view;
  const { ref, left, top, width, height } = useViewport();
  const { cells, dependants, rows } = useMemo(() => layOut(waves, byId), [waves, byId]);
  const found = useMemo(() => new Set(view.found), [view.found]);
  const owners = useMemo(() => new Set(view.data.flows.map(({ scope }) => ownerOf(scope))), [view.data]);
  const nodeWidth = Math.max(
    168,
    Math.min(280, Math.floor((width - 2 * MARGIN + COLUMN_GAP) / waves.length) - COLUMN_GAP),
  );
  const xOf = (column: number) => MARGIN + column * (nodeWidth + COLUMN_GAP);
  const yOf = (row: number) => HEAD_HEIGHT + row * ROW_HEIGHT;

  useLayoutEffect(() => {
    const cell = cells.get(selected);
    const element = ref.current;
    if (!cell || !element) return;
    const [x, y] = [xOf(cell.column), yOf(cell.row)];
    element.scrollLeft = scrollToShow(element.scrollLeft, element.clientWidth, x - MARGIN, x + nodeWidth + MARGIN);
    element.scrollTop = scrollToShow(element.scrollTop, element.clientHeight, y - HEAD_HEIGHT, y + ROW_HEIGHT);
  }, [selected]);

  function move(event: KeyboardEvent) {
    const step = MOVES[event.key];
    if (!step) return;
    event.preventDefault();
    const from = cells.get(selected);
    const clamp = (at: number, count: number) => Math.max(0, Math.min(count - 1, at));
    const ids = waves[clamp(from ? from.column + step[0] : 0, waves.length)]?.ids ?? [];
    select(ids[clamp(from ? from.row + step[1] : 0, ids.length)]);
  }

  const columns = visibleIndexes(left, width, nodeWidth + COLUMN_GAP, waves.length);
  const shown = columns.flatMap((column) =>
    visibleIndexes(top, height, ROW_HEIGHT, rows).flatMap((row) => {
      const task = byId.get(waves[column]?.ids[row] ?? "");
      return task ? [{ task, column, row }] : [];
    }),
  );
  const inView = new Set(shown.map(({ task }) => task.id));
  const allEdges = shown.flatMap(({ task: { id, needs } }) => [
    ...needs.map((need) => [need, id] as const),
    ...(dependants.get(id) ?? []).flatMap((next) => (inView.has(next) ? [] : [[id, next] as const])),
  ]);
  const edges =
    allEdges.length > MOST_EDGES ? allEdges.filter((ends) => ends.includes(selected)).slice(0, MOST_EDGES) : allEdges;

  function curve(fromId: string, toId: string): string | undefined {
    const [from, to] = [cells.get(fromId), cells.get(toId)];
    if (!from || !to) return undefined;
    const [x1, y1] = [xOf(from.column) + nodeWidth - left, yOf(from.row) + NODE_HEIGHT / 2 - top];
    const [x2, y2] = [xOf(to.column) - left, yOf(to.row) + NODE_HEIGHT / 2 - top];
    const bend = (x: number, a: number, b: number) =>
      `C${x + COLUMN_GAP / 2} ${a} ${x + COLUMN_GAP / 2} ${b} ${x + COLUMN_GAP} ${b}`;
    if (to.column <= from.column + 1) return `M${x1} ${y1}${bend(x1, y1, y2)}`;
    // An edge that skips a wave runs between its rows, so that it doesn't seem to touch them.
    const lane =
      yOf(Math.max(from.row, to.row)) - (ROW_HEIGHT - NODE_HEIGHT) / 2 - top + (from.row === to.row ? ROW_HEIGHT : 0);
    return `M${x1} ${y1}${bend(x1, y1, lane)}H${x2 - COLUMN_GAP}${bend(x2 - COLUMN_GAP, lane, y2)}`;
  }

  const distillateHeight = waves.some(({ distillate }) => distillate) ? DISTILLATE_HEIGHT : 0;
  return (
    <div
      ref={ref}
      class="graph scroll"
      role="listbox"
      aria-label="Tasks by wave; the arrow keys move among them"
      aria-activedescendant={inView.has(selected) ? "selected-task" : undefined}
      tabIndex={0}
      onKeyDown={move}
    >
      <div
        class="canvas"
        style={{
          width: `${xOf(waves.length) - COLUMN_GAP + MARGIN}px`,
          height: `${yOf(rows) + distillateHeight + 12}px`,
        }}
      >
        {columns.map((column) => (
          <Lane key={column} wave={waves[column]} left={xOf(column)} width={nodeWidth} noteAt={yOf(rows)} />
        ))}
        <svg
          class="edges"
          width={width}
          height={height}
          style={{ left: `${left}px`, top: `${top}px` }}
          aria-hidden="true"
        >
          {edges.map(([from, to]) => (
            <path
              key={`${from} ${to}`}
              d={curve(from, to)}
              class={from === selected || to === selected ? "near" : ""}
            />
          ))}
        </svg>
        {shown.map(({ task, column, row }) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the list takes the keys
          <div
            key={task.id}
            id={task.id === selected ? "selected-task" : undefined}
            role="option"
            tabIndex={-1}
            aria-selected={task.id === selected}
            class={`node ${task.status}${found.has(task) ? "" : " faded"}`}
            style={{
              left: `${xOf(column)}px`,
              top: `${yOf(row)}px`,
              width: `${nodeWidth}px`,
              height: `${NODE_HEIGHT}px`,
            }}
            onClick={() => {
              select(task.id);
              ref.current?.focus();
            }}
          >
            <Node task={task} nests={owners.has(task.id)} />
          </div>
        ))}
      </div>
    </div>
  );
}

function layOut(waves: WaveData[], byId: View["byId"]) {
  const cells = new Map(waves.flatMap(({ ids }, column) => ids.map((id, row) => [id, { column, row }] as const)));
  const dependants = new Map([...cells.keys()].map((id): [string, string[]] => [id, []]));
  for (const id of cells.keys()) for (const need of byId.get(id)?.needs ?? []) dependants.get(need)?.push(id);
  return { cells, dependants, rows: waves.reduce((most, { ids }) => Math.max(most, ids.length), 0) };
}

function Lane({ wave, left, width, noteAt }: { wave?: WaveData; left: number; width: number; noteAt: number }) {
  if (!wave) return null;
  const { title, ids, span, distillate } = wave;
  return (
    <div class="lane" style={{ left: `${left - 12}px`, width: `${width + 24}px` }}>
      <div class="lane-head">
        <b>{title}</b>
        {span ? duration(span[1] - span[0]) : counted(ids.length, "task")}
      </div>
      {distillate && (
        <div class="distillate" style={{ top: `${noteAt - 8}px` }}>
          <h3>Distillate</h3>
          <div class="text">{distillate}</div>
        </div>
      )}
    </div>
  );
}

function Node({ task, nests }: { task: TaskData; nests: boolean }) {
  const { id, status, specialist, units, listed, attempts } = task;
  const done = units.filter((unit) => unit.status === "done").length;
  const steps = units[0]?.attempts.at(-1)?.step;
  const traits = [
    specialist,
    listed && `${done}/${counted(units.length, "item")}`,
    steps && counted(steps, "step"),
    !listed && attempts > 1 && counted(attempts, "attempt"),
    nests && "nested",
    task.kept && "kept",
  ];
  return (
    <>
      <div class="name" title={id}>
        <Sign status={status} />
        <b>{id.slice(scopeOf(id).length)}</b>
      </div>
      <div class="under">
        {task.verified && <span class="verified">verified</span>}
        {traits.filter(Boolean).join(" · ")}
      </div>
      <div class="under">{task.activity || (status !== "done" && task.reason) || figuresOf(task)}</div>
    </>
  );
}
