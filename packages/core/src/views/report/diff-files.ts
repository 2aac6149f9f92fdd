export interface DiffLine {
  /** `hunk` is any line about the change rather than of the file. */
  kind: "added" | "removed" | "same" | "hunk";
  text: string;
  before?: number;
  after?: number;
}

export interface DiffFile {
  name: string;
  lines: DiffLine[];
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** A unified diff by file. Hunks are counted out, so a file's own `--- x` never passes for a header. */
export function diffFiles(diff: string): DiffFile[] {
  const files: DiffFile[] = [];
  let [before, after, oldLeft, newLeft] = [0, 0, 0, 0];
  let inHeader = false;
  const begin = (name: string) => files.push({ name, lines: [] });
  for (const line of diff.split("\n")) {
    const file = files.at(-1);
    const text = line.slice(1);
    const hunk = HUNK.exec(line);
    if (file && (oldLeft > 0 || newLeft > 0) && /^[-+ ]/.test(line)) {
      const [old, fresh] = [line[0] !== "+", line[0] !== "-"];
      const kind = old && fresh ? "same" : old ? "removed" : "added";
      file.lines.push({ kind, text, before: old ? before++ : undefined, after: fresh ? after++ : undefined });
      oldLeft -= Number(old);
      newLeft -= Number(fresh);
    } else if (line.startsWith("diff --git ")) {
      begin(line.replace(/^diff --git .*? "?b\/|"$/g, ""));
      inHeader = true;
    } else if (/^(---|\+\+\+) /.test(line)) {
      const name = line.slice(4).replace(/^"?[ab]\/|"?(\t.*)?$/g, "");
      if (!inHeader) begin(name);
      else if (file && name !== "/dev/null") file.name = name;
      inHeader = line[0] === "-";
    } else if (line && !line.startsWith("index ")) {
      if (!file) begin("Changes");
      files.at(-1)?.lines.push({ kind: "hunk", text: line });
      if (hunk)
        [before, oldLeft, after, newLeft] = [
          Number(hunk[1]),
          Number(hunk[2] ?? 1),
          Number(hunk[3]),
          Number(hunk[4] ?? 1),
        ];
    }
  }
  return files;
}
