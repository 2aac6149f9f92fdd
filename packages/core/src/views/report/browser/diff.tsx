import { useMemo } from "preact/hooks";
import { type DiffFile, type DiffLine, diffFiles } from "../diff-files.ts";
import { Fold, Paged } from "./parts.tsx";

const OPEN_FILES = 10;
const MARKS = { added: "+", removed: "-", same: " ", hunk: "" };

export function Diff({ diff }: { diff: string }) {
  const files = useMemo(() => diffFiles(diff), [diff]);
  return (
    <Paged items={files} size={100}>
      {(file, index) => <File key={file.name} file={file} open={index < OPEN_FILES} />}
    </Paged>
  );
}

function File({ file: { name, lines }, open }: { file: DiffFile; open: boolean }) {
  const count = (kind: DiffLine["kind"]) => lines.filter((line) => line.kind === kind).length;
  const head = (
    <>
      <code class="subject">{name}</code>
      <span class="good">+{count("added")}</span>
      <span class="bad">−{count("removed")}</span>
    </>
  );
  return (
    <Fold class="file" open={open} head={head}>
      <Paged items={lines} size={400}>
        {({ kind, text, before, after }) => (
          <div class={`line ${kind}`}>
            <span>{before}</span>
            <span>{after}</span>
            <span>{MARKS[kind]}</span>
            <code>{text}</code>
          </div>
        )}
      </Paged>
    </Fold>
  );
}
