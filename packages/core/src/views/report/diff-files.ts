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

/** Where a hunk has got to: the next line's number on each side, and how many lines each side has left. */
interface Hunk {
  before: number;
  beforeLeft: number;
  after: number;
  afterLeft: number;
}

/** A unified diff by file. Each hunk's lines are counted, so a removed line `-- x` never passes for a header. */
export function diffFiles(diff: string): DiffFile[] {
  const files: DiffFile[] = [];
  let hunk: Hunk | undefined;
  let inHeader = false;

  function startFile(name: string): DiffFile {
    const file = { name, lines: [] };
    files.push(file);
    return file;
  }
  const currentFile = () => files.at(-1) ?? startFile("Changes");

  /** A header has a `---` line with the old name and then a `+++` line with the new one. Either may be /dev/null. */
  function readNameLine(line: string): void {
    const name = line.slice("--- ".length).replace(/^"?[ab]\/|"?(\t.*)?$/g, "");
    if (!inHeader) startFile(name);
    else if (name !== "/dev/null") currentFile().name = name;
    inHeader = line.startsWith("---");
  }

  for (const line of diff.split("\n")) {
    if (hunk && belongsTo(hunk, line)) {
      currentFile().lines.push(takeLine(hunk, line));
    } else if (line.startsWith("diff --git ")) {
      startFile(line.replace(/^diff --git .*? "?b\/|"$/g, ""));
      inHeader = true;
    } else if (/^(---|\+\+\+) /.test(line)) {
      readNameLine(line);
    } else if (line && !line.startsWith("index ")) {
      currentFile().lines.push({ kind: "hunk", text: line });
      hunk = parseHunkHeader(line) ?? hunk;
    }
  }
  return files;
}

function parseHunkHeader(line: string): Hunk | undefined {
  const match = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(line);
  if (!match) return undefined;
  const [, before, beforeLeft = "1", after, afterLeft = "1"] = match;
  return { before: Number(before), beforeLeft: Number(beforeLeft), after: Number(after), afterLeft: Number(afterLeft) };
}

const belongsTo = ({ beforeLeft, afterLeft }: Hunk, line: string): boolean =>
  (beforeLeft > 0 || afterLeft > 0) && /^[-+ ]/.test(line);

/** Numbers one line of a hunk, and moves the hunk past that line. */
function takeLine(hunk: Hunk, line: string): DiffLine {
  const taken: DiffLine = { kind: kindOf(line), text: line.slice(1) };
  if (taken.kind !== "added") {
    taken.before = hunk.before++;
    hunk.beforeLeft--;
  }
  if (taken.kind !== "removed") {
    taken.after = hunk.after++;
    hunk.afterLeft--;
  }
  return taken;
}

function kindOf(line: string): DiffLine["kind"] {
  if (line.startsWith("+")) return "added";
  return line.startsWith("-") ? "removed" : "same";
}
