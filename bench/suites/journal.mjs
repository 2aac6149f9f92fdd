// Looking at a run, and resuming it, must take memory for its events and not for its replies.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { chosen, medians, table } from "../support/figures.mjs";
import { timeCli } from "../support/process.mjs";
import { withProject } from "../support/project.mjs";

const ITEMS = 3000;
const cases = { "30 MB": 10_000, "300 MB": 100_000, "3 GB": 1_000_000 };

const plugin = `export default { name: "long", apiVersion: 1, subagents: { long: {
  description: "Reports so many characters.", model: false, input: { type: "object", properties: { chars: { type: "integer" } } },
  run: ({ chars }, { task }) => ({ output: task.prompt.padEnd(chars, " lorem ipsum") }) } } };`;

const specFor = (chars) =>
  JSON.stringify({
    plugins: ["./long.mjs"],
    tasks: [
      { id: "each", for_each: [...Array(ITEMS).keys()], specialist: "long", with: { chars }, prompt: "{item}" },
      { needs: "each", run: "echo finished" },
    ],
  });

function journalSize(cwd) {
  const runs = join(cwd, ".wavework/runs");
  return statSync(join(runs, readdirSync(runs)[0], "events.jsonl")).size;
}

export default async ({ runs, only }) => {
  const rows = [];
  for (const [name, chars] of chosen(cases, only)) {
    await withProject({ "spec.yaml": specFor(chars), "long.mjs": plugin }, async (cwd) => {
      // The session that gets the reports holds them all.
      await timeCli(["run", "spec.yaml"], { cwd, env: { NODE_OPTIONS: "--max-old-space-size=16000" } });
      const size = journalSize(cwd);
      const [show, resume] = await medians(
        runs,
        ["show", "resume"].map((command) => () => timeCli([command], { cwd })),
      );
      rows.push([
        name,
        size / 1e6,
        show.wallMs,
        show.rssMb,
        resume.wallMs,
        resume.rssMb,
        (journalSize(cwd) - size) / runs,
      ]);
    });
  }
  table(["Reports", "Journal, MB", "`show`, ms", "MiB", "`resume`, ms", "MiB", "Bytes that a resume adds"], rows);
};
