import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { ReportData, UnitData } from "../shape.ts";
import { Attention } from "./attention.tsx";
import { ChangesSummary } from "./changes.tsx";
import { CopyButton } from "./copy.tsx";
import { isSafeLink } from "./markdown.ts";
import { Empty, Paged, Text } from "./parts.tsx";
import { Prose } from "./prose.tsx";
import type { View } from "./view.ts";

/** What the run needs of the reader, its result, and beside them what else there is to know. */
export function Result(view: View) {
  const { results, sources, changes, rounds, goal, inputs, notices, isRunning, reason, waits } = view.data;
  const lines = (all: string[]) => (
    <Paged items={all} size={20}>
      {(text) => <Text text={text} />}
    </Paged>
  );
  const notes = [
    changes.length > 0 && (
      <Note key="changes" title="Changes">
        <ChangesSummary {...view} />
      </Note>
    ),
    rounds.length > 0 && (
      <Note key="rounds" title="Sent back">
        {lines(rounds)}
      </Note>
    ),
    notices.length > 0 && (
      <Note key="notes" title="Notes">
        {lines(notices)}
      </Note>
    ),
    sources.length > 0 && (
      <Note key="sources" title="Sources">
        <Sources sources={sources} />
      </Note>
    ),
    goal && (
      <Note key="goal" title="Goal">
        <Text text={goal} />
      </Note>
    ),
    ...inputs.map(([name, value]) => (
      <Note key={`input ${name}`} title={`Input: ${name}`}>
        <Text text={value} />
      </Note>
    )),
  ].filter(Boolean);

  return (
    <div class="scroll">
      <div class="overview">
        <div class="reading">
          <Attention {...view} />
          <Paged items={results} size={20}>
            {(result) => <Answer key={result.task} {...result} view={view} />}
          </Paged>
          {results.length === 0 && !reason && waits.length === 0 && (
            <Empty>{isRunning ? "There is no result yet." : "This run has no result."}</Empty>
          )}
        </div>
        {notes.length > 0 && <div class="notes">{notes}</div>}
      </div>
    </div>
  );
}

const Note = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <section>
    <h3>{title}</h3>
    {children}
  </section>
);

const Sources = ({ sources }: Pick<ReportData, "sources">) => (
  <Paged items={sources} size={20}>
    {({ url, title }) => (
      <a href={isSafeLink(url) ? url : undefined} target="_blank" rel="noopener noreferrer" title={url}>
        {title || url}
      </a>
    )}
  </Paged>
);

/** The texts of a list that holds nothing else, as a `for_each` gives. A failed item's is null. */
function textsIn(json: string): (string | null)[] | undefined {
  const value: unknown = JSON.parse(json);
  const isText = (each: unknown) => typeof each === "string" || each === null;
  return Array.isArray(value) && value.length > 0 && value.every(isText) ? value : undefined;
}

function Answer({ task, text, isJson, fromCommand, itemsOf, view }: ReportData["results"][number] & { view: View }) {
  const [asWritten, setAsWritten] = useState(fromCommand);
  const list = useMemo(() => (isJson ? textsIn(text) : undefined), [text, isJson]);
  const items = view.data.tasks.find(({ id }) => id === itemsOf)?.units;
  const canRender = !isJson || list !== undefined;
  return (
    <article class="answer">
      <div class="answer-head">
        <h2>{task === undefined ? "Result" : `Result of ${task}`}</h2>
        {canRender && (
          <button type="button" class="button" aria-pressed={asWritten} onClick={() => setAsWritten(!asWritten)}>
            Plain text
          </button>
        )}
        <CopyButton text={text} what="the result" />
      </div>
      {canRender && !asWritten ? (
        <Rendered text={text} list={list} items={items} />
      ) : (
        <div class="text code">{text}</div>
      )}
    </article>
  );
}

function Rendered({ text, list, items }: { text: string; list?: (string | null)[]; items?: UnitData[] }) {
  if (!list) return <Prose text={text} />;
  return (
    <Paged items={list} size={1000}>
      {(each, index) => (
        <div class="listed">
          <span class="under">{index}</span>
          {items?.[index]?.value && <span class="under item">{items[index].value}</span>}
          {each === null ? <i class="under">no result</i> : <Prose text={each} />}
        </div>
      )}
    </Paged>
  );
}
