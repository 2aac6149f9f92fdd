import type { TaskOutline } from "@wavework/sdk";

const STYLES: Record<string, string> = {
  done: "fill:#dafbe1,stroke:#1a7f37,color:#1f2328",
  failed: "fill:#ffebe9,stroke:#cf222e,color:#1f2328",
  skipped: "fill:#f6f8fa,stroke:#8c959f,color:#59636e,stroke-dasharray:4",
  pending: "fill:#fff8c5,stroke:#9a6700,color:#1f2328",
  running: "fill:#ddf4ff,stroke:#0969da,color:#1f2328",
};

/** Whatever Mermaid could read as syntax, HTML or Markdown becomes a character code. */
const escaped = (text: string): string =>
  text.replace(/[^\p{L}\p{N} ./_-]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, (character) =>
    /\p{C}/u.test(character) ? " " : `#${character.codePointAt(0)};`,
  );

/** A flowchart with a subgraph for each wave. Nodes are numbered, since an id such as `end` is a keyword there. */
export function mermaid(tasks: (TaskOutline & { status?: string })[], waves: string[][]): string {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const nodes = new Map<string, string>();
  const used = new Set<string>();
  const lines = ["flowchart LR"];
  const declare = (id: string, indent: string) => {
    const task = byId.get(id);
    if (!task) return;
    const node = `t${nodes.size + 1}`;
    nodes.set(id, node);
    const status = task.status && Object.hasOwn(STYLES, task.status) ? task.status : undefined;
    if (status) used.add(status);
    const about = status ? `${escaped(task.specialist)} · ${status}` : escaped(task.specialist);
    lines.push(`${indent}${node}["${escaped(id)}<br/>${about}"]${status ? `:::${status}` : ""}`);
  };

  for (const [index, wave] of waves.entries()) {
    lines.push(`  subgraph w${index + 1}["Wave ${index + 1}"]`);
    for (const id of wave) declare(id, "    ");
    lines.push("  end");
  }
  for (const { id } of tasks) if (!nodes.has(id)) declare(id, "  ");
  for (const { id, needs } of tasks) {
    for (const need of needs) if (nodes.has(need)) lines.push(`  ${nodes.get(need)} --> ${nodes.get(id)}`);
  }
  for (const status of used) lines.push(`  classDef ${status} ${STYLES[status]}`);
  return lines.join("\n");
}
