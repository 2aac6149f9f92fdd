import { useMemo, useState } from "preact/hooks";
import { labelOf } from "../../../journal/attempts.ts";
import { counted, duration, spending } from "../../format.ts";
import type { Status, TaskData, UnitData } from "../shape.ts";
import { Attempts } from "./attempts.tsx";
import { AdviceLines } from "./copy.tsx";
import { Block } from "./entries.tsx";
import { MatchRow, unitMatches } from "./matches.tsx";
import { firstLineOf, Paged, Pill, Sign, statusCounts, TaskLinks } from "./parts.tsx";
import { ownerOf, scopeOf, type View } from "./view.ts";

interface Props {
  task: TaskData;
  view: View;
}

/** A task, or one `item` of it. */
export function TaskPanel({ task, item, view }: Props & { item?: number }) {
  const label = labelOf({ task: task.id, item });
  const unit = task.listed && item === undefined ? undefined : task.units[item ?? 0];
  const { status, reason } = item === undefined || !unit ? task : unit;
  const traits = item === undefined ? traitsOf(task) : [task.choice?.item === item && "chosen"];
  return (
    <>
      <div class="bar">
        <Sign status={status} />
        <h2>{label}</h2>
        <button type="button" class="icon" aria-label="Close the details" onClick={() => view.select(undefined)}>
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path d="M4 4l8 8m0-8l-8 8" />
          </svg>
        </button>
      </div>
      <div class="scroll page">
        <div class="links">
          <Pill tone={status}>{status}</Pill>
          {[task.specialist, ...traits, fateOf(unit)].map((trait) => trait && <Pill key={trait}>{trait}</Pill>)}
        </div>
        {item === undefined ? <TaskFacts task={task} view={view} /> : <ItemFacts task={task} unit={unit} view={view} />}
        {reason && <Reason key={label} reason={reason} status={status} task={task} unit={unit} />}
        <AdviceLines lines={view.data.waits.find((wait) => wait.task === label)?.replies ?? []} />
        {unit && <Attempts unit={unit} label={label} view={view} />}
        {task.listed && !unit && <Items task={task} view={view} />}
      </div>
    </>
  );
}

const traitsOf = (task: TaskData) => [
  task.critical && "critical path",
  task.round !== undefined && `round ${task.round}`,
  task.allowed && "failure allowed",
  task.kept && "kept on resume",
  task.dropped && "dropped from the plan",
  task.by && `added by the ${task.by}`,
];

function fateOf(unit?: UnitData): string | undefined {
  if (unit?.merged === undefined) return undefined;
  return unit.merged ? "changes merged" : "changes not merged";
}

/** Only as much of a reason as the attempts or the items below don't give, until the reader asks for the rest. */
function Reason(props: { reason: string; status: Status; task: TaskData; unit?: UnitData }) {
  const { reason, status, task, unit } = props;
  const [isWhole, setWhole] = useState(false);
  if (!unit && task.units.some((each) => each.reason)) return null;
  const [, ...laterLines] = reason.trim().split("\n");
  const isBelow = unit?.attempts.at(-1)?.entries.some(({ text }) => text?.includes(laterLines.join("\n")));
  const isCut = isBelow && laterLines.length > 0 && !isWhole;
  const text = isCut ? firstLineOf(reason) : reason;
  return (
    <div>
      <Block kind="verdict" title="Reason" text={text} tone={status === "failed" ? "bad" : undefined} />
      {isCut && (
        <button type="button" class="more" onClick={() => setWhole(true)}>
          Show the whole reason
        </button>
      )}
    </div>
  );
}

function TaskFacts({ task, view }: Props) {
  const { id, choice } = task;
  const others = (wanted: (other: TaskData) => boolean) => view.data.tasks.filter(wanted).map((other) => other.id);
  const relatives: [string, string[]][] = [
    ["Part of", scopeOf(id) ? [scopeOf(id).slice(0, -1)] : []],
    ["Needs", task.needs],
    ["Needed by", others(({ needs }) => needs.includes(id))],
    ["Sends back to", task.redo ? [task.redo] : []],
    ["Runs", others((other) => ownerOf(scopeOf(other.id)) === id)],
  ];
  return (
    <dl class="facts">
      {task.attempts > 0 && (
        <div>
          <dt>Took</dt>
          <dd>{[duration(task.ms), ...spending(task.usage)].join(" · ")}</dd>
        </div>
      )}
      {relatives.map(
        ([name, ids]) =>
          ids.length > 0 && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>
                <TaskLinks ids={ids} view={view} />
              </dd>
            </div>
          ),
      )}
      {choice && (
        <div>
          <dt>Chosen</dt>
          <dd>
            <TaskLinks ids={[labelOf({ task: id, item: choice.item })]} view={view} /> {choice.reason}
          </dd>
        </div>
      )}
    </dl>
  );
}

const ItemFacts = ({ task, unit, view }: Props & { unit?: UnitData }) => (
  <dl class="facts">
    <div>
      <dt>Item of</dt>
      <dd>
        <TaskLinks ids={[task.id]} view={view} />
      </dd>
    </div>
    {unit?.value && (
      <div>
        <dt>Value</dt>
        <dd class="text">{unit.value}</dd>
      </div>
    )}
  </dl>
);

/** Those that need attention come first. */
function Items({ task, view }: Props) {
  const items = useMemo(() => {
    const needsAttention = ({ status }: { status: Status }) => Number(status === "failed" || status === "waiting");
    return unitMatches(task).sort((a, b) => needsAttention(b) - needsAttention(a));
  }, [task]);
  return (
    <div class="entry">
      <h3>
        {counted(items.length, "item")}
        {items.length > 0 && `: ${statusCounts(items)}`}
      </h3>
      <div class="fold">
        <Paged items={items} size={50}>
          {(match) => <MatchRow key={match.label} match={match} view={view} />}
        </Paged>
      </div>
    </div>
  );
}
