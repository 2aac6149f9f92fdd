import { duration } from "../../format.ts";
import type { Entry } from "../../transcript.ts";
import type { ReportData } from "../shape.ts";
import { Fold, Paged, Text } from "./parts.tsx";
import { Prose } from "./prose.tsx";

type Shown = Entry & { pictures?: ReportData["pictures"] };

export const Entries = ({ entries, pictures }: { entries: Entry[]; pictures?: ReportData["pictures"] }) => (
  <Paged items={entries} size={100}>
    {(entry) => {
      const Kind = entry.kind === "tool" || entry.isRepeat ? Folded : Block;
      return <Kind {...entry} pictures={pictures} />;
    }}
  </Paged>
);

function Folded({ kind, title, subject = "", input = subject, text, tone, ms, files, pictures }: Shown) {
  const head = (
    <>
      <b class={tone}>{title}</b>
      <code class="subject">{subject.slice(0, 200)}</code>
      {ms !== undefined && <span class="under">{duration(ms)}</span>}
    </>
  );
  return (
    <Fold class={kind === "tool" ? "tool" : "tool repeat"} head={head}>
      {input && <Text code text={input} />}
      {text && <Text code text={text} />}
      <Pictures files={files} pictures={pictures} />
    </Fold>
  );
}

export const Block = (entry: Shown) => (
  <div class={`entry ${entry.kind} ${entry.tone ?? ""}`}>
    <h3>
      {entry.title} {entry.subject && <span class="topic">{entry.subject}</span>}
      {entry.ms !== undefined && <span class="topic"> · {duration(entry.ms)}</span>}
    </h3>
    <Body {...entry} />
    <Pictures {...entry} />
  </div>
);

function Body({ kind, text, isMarkdown }: Entry) {
  if (!text) return kind === "result" ? <i class="under">empty</i> : null;
  if (isMarkdown) return <Prose text={text} />;
  // A reason of several lines holds a command's output, whose end matters most.
  if (kind === "verdict") return <div class={text.includes("\n") ? "text code" : "text"}>{text}</div>;
  return <Text text={text} code={kind === "result"} />;
}

function Pictures({ files = [], pictures = {} }: Pick<Shown, "files" | "pictures">) {
  const images = files.filter(({ mediaType }) => mediaType?.startsWith("image/"));
  if (images.length === 0) return null;
  return (
    <div class="pictures">
      {images.map(({ name, hash }) => (
        <figure key={hash}>
          {pictures[hash] && <img src={pictures[hash]} alt={name} />}
          <figcaption class="under">
            {name}
            {!pictures[hash] && " is not in this page: it is too large, or no longer stored."}
          </figcaption>
        </figure>
      ))}
    </div>
  );
}
