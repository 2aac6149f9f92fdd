import { defineSubagent, type FileChange, type SubagentContext } from "@wavework/sdk";
import { REVIEWER } from "./instructions.ts";

const PART_CHARS = 100_000;
const PARTS_AT_ONCE = 4;

const REVIEW = {
  title: "review",
  type: "object",
  properties: { findings: { type: "array", items: { type: "string" } }, approved: { type: "boolean" } },
  required: ["findings", "approved"],
  additionalProperties: false,
} as const;

export const reviewer = defineSubagent({
  description: "Judges work and the run's real diff, and says whether it is approved. Cannot change anything.",
  instructions: REVIEWER,
  tools: ["read", "glob", "grep"],
  readOnly: true,
  reviews: true,
  output: REVIEW,
  async run(_, context) {
    const { task, ask, workspace } = context;
    const changes = await workspace.diff();
    const [first, ...rest] = split(changes);
    if (first === undefined || !rest.length) {
      const prompt = first === undefined ? task.prompt : `${task.prompt}\n\n${quoted(first)}`;
      return { output: await ask({ prompt, schema: task.schema ?? REVIEW }) };
    }
    const review = await reviewParts([first, ...rest], changes, context);
    if (!task.schema) return { output: review };
    const prompt = `${task.prompt}\n\nYou reviewed the diff in parts, with this result. Give your answer from it.\n${JSON.stringify(review)}`;
    return { output: await ask({ prompt }) };
  },
});

async function reviewParts(parts: string[], changes: FileChange[], { task, ask, progress }: SubagentContext) {
  const files = changes.slice(0, 300).map(({ status, path }) => `${status} ${path}`);
  const lead = `${task.prompt}

The diff is too large for one sitting, so you get one part, and the other parts are reviewed separately. Judge only this \
part, and don't object that something is missing which another part may hold. ${changes.length} files changed, among them:
${files.join("\n")}`;

  const reviews: { approved: boolean; findings: string[] }[] = [];
  for (let start = 0; start < parts.length; start += PARTS_AT_ONCE) {
    progress(`reviewing part ${start + 1} of ${parts.length}`);
    const asked = parts
      .slice(start, start + PARTS_AT_ONCE)
      .map((part, index) =>
        ask({ prompt: `${lead}\n\nPart ${start + index + 1} of ${parts.length}:\n${quoted(part)}`, schema: REVIEW }),
      );
    reviews.push(...(await Promise.all(asked)));
  }
  return { approved: reviews.every(({ approved }) => approved), findings: reviews.flatMap(({ findings }) => findings) };
}

const quoted = (diff: string) => `<diff>\n${diff.replace(/<\/(?=\s*diff\b)/gi, "<\\/")}</diff>`;

/** Whole files where they fit, then whole lines, and nothing left out. */
function split(changes: FileChange[]): string[] {
  const parts: string[] = [];
  for (const { path, patch } of changes) {
    for (const piece of piecesOf(path, patch)) {
      const last = parts.at(-1);
      if (last !== undefined && last.length + piece.length <= PART_CHARS) parts[parts.length - 1] = last + piece;
      else parts.push(piece);
    }
  }
  return parts;
}

function* piecesOf(path: string, patch: string): Generator<string> {
  for (let start = 0; start < patch.length; ) {
    const lineEnd = patch.lastIndexOf("\n", start + PART_CHARS - 1) + 1;
    const end = lineEnd > start + PART_CHARS / 2 && start + PART_CHARS < patch.length ? lineEnd : start + PART_CHARS;
    yield (start ? `(${path}, continued)\n` : "") + patch.slice(start, end);
    start = end;
  }
}
