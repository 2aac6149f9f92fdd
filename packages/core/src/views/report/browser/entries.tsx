import { duration } from "../../format.ts";
import type { Entry } from "../../transcript.ts";
import { Fold, Paged, Text } from "./parts.tsx";

export const Entries = ({ entries }: { entries: Entry[] }) => (
  <Paged items={entries} size={100}>
    {(entry) => (entry.kind === "tool" ? <ToolCall {...entry} /> : <Block {...entry} />)}
  </Paged>
);

function ToolCall({ title, subject = "", input = subject, text, tone, ms }: Entry) {
  const head = (
    <>
      <b class={tone}>{title}</b>
      <code class="subject">{subject.slice(0, 200)}</code>
      {ms !== undefined && <span class="under">{duration(ms)}</span>}
    </>
  );
  return (
    <Fold class="tool" head={head}>
      {input && <Text code text={input} />}
      {text && <Text code text={text} />}
    </Fold>
  );
}

export const Block = ({ kind, title, subject, text, tone }: Entry) => (
  <div class={`entry ${kind} ${tone ?? ""}`}>
    <h3>
      {title} {subject && <span class="topic">{subject}</span>}
    </h3>
    {text ? (
      <Text text={text} code={kind === "result" && /^[[{]\n/.test(text)} />
    ) : (
      kind === "result" && <i class="under">empty</i>
    )}
  </div>
);
