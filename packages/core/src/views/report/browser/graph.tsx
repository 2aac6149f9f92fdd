import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { counted, duration } from "../../format.ts";
import type { TaskData, WaveData } from "../shape.ts";
import { Distillate } from "./distillate.tsx";
import { type Cell, COLUMN_GAP, gridFor, HEAD_HEIGHT, MARGIN, NODE_HEIGHT, ROW_HEIGHT, yOf } from "./graph-grid.ts";
import { countOf, Empty, figuresOf, Sign } from "./parts.tsx";
import { ownerOf, scopeOf, type View } from "./view.ts";
import { scrollToShow, useViewport, visibleIndexes } from "./viewport.ts";

const DISTILLATE_HEIGHT = 250;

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
  const { cells, dependants, redos, rows } = useMemo(() => layOut(waves, byId), [waves, byId]);
  const found = useMemo(() => new Set(view.found), [view.found]);
  const owners = useMemo(() => new Set(view.data.flows.map(({ scope }) => ownerOf(scope))), [view.data]);
  const { nodeWidth, xOf, needPath, redoPath } = gridFor(width, waves.length);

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
    select(ids[clamp(from ? from.row + step[1] : 0, ids.length)], { replace: from !== undefined });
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

  function pathBetween(fromId: string, toId: string, draw: (from: Cell, to: Cell) => string): string | undefined {
    const [from, to] = [cells.get(fromId), cells.get(toId)];
    return from && to && draw(from, to);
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
          viewBox={`${left} ${top} ${width} ${height}`}
          style={{ left: `${left}px`, top: `${top}px` }}
          aria-hidden="true"
        >
          {edges.map(([from, to]) => (
            <path
              key={`${from} ${to}`}
              d={pathBetween(from, to, needPath)}
              class={from === selected || to === selected ? "near" : ""}
            />
          ))}
          {redos.map(([from, to]) => (
            <path key={from} class="redo" d={pathBetween(from, to, redoPath)} />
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
  const redos = [...cells.keys()].flatMap((id) => {
    const target = byId.get(id)?.redo;
    return target ? [[id, target] as const] : [];
  });
  return { cells, dependants, redos, rows: waves.reduce((most, { ids }) => Math.max(most, ids.length), 0) };
}

function Lane({ wave, left, width, noteAt }: { wave?: WaveData; left: number; width: number; noteAt: number }) {
  if (!wave) return null;
  const { title, ids, ms, distillate } = wave;
  return (
    <div class="lane" style={{ left: `${left - 12}px`, width: `${width + 24}px` }}>
      <div class="lane-head">
        <b>{title}</b>
        {ms === undefined ? counted(ids.length, "task") : duration(ms)}
      </div>
      {distillate && (
        <div class="lane-note" style={{ top: `${noteAt - 8}px` }}>
          <Distillate text={distillate} />
        </div>
      )}
    </div>
  );
}

function Node({ task, nests }: { task: TaskData; nests: boolean }) {
  const { id, status, specialist, units, listed, attempts, round, redo } = task;
  const failedItems = listed ? countOf(units, "failed") : 0;
  const steps = units[0]?.attempts.at(-1)?.step;
  const traits = [
    specialist,
    listed && `${countOf(units, "done")}/${counted(units.length, "item")}`,
    steps && counted(steps, "step"),
    !listed && !round && attempts > 1 && counted(attempts, "attempt"),
    redo && `redo ${redo.slice(scopeOf(id).length)}`,
    task.allowed && "allowed",
    nests && "nested",
    task.kept && "kept",
  ];
  return (
    <>
      <div class="name" title={id}>
        <Sign status={status} />
        <b>{id.slice(scopeOf(id).length)}</b>
        {round !== undefined && <span class="pill stopped">round {round}</span>}
        {failedItems > 0 && <span class="pill failed">{failedItems} failed</span>}
      </div>
      <div class="under">
        {task.verified && <span class="verified">verified</span>}
        {traits.filter(Boolean).join(" · ")}
      </div>
      <div class="under">{task.activity || (status !== "done" && !failedItems && task.reason) || figuresOf(task)}</div>
    </>
  );
}
