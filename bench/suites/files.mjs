// What the file tools and a writer's checkout add to a one-task run, as the workspace grows.
import { execFileSync } from "node:child_process";
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { chosen, medians, table } from "../support/figures.mjs";
import { timeCli } from "../support/process.mjs";
import { commitAll, withProject } from "../support/project.mjs";

const sizes = { 500: 500, 50000: 50_000 };
const calling = (name, input) => [{ tools: [{ name, input }] }, "Done."];
const WRITE = { specialist: "executor", replies: calling("write", { path: "new.txt", content: "new\n" }) };
const cases = {
  "no writer": { specialist: "researcher", replies: ["Done."] },
  glob: {
    specialist: "researcher",
    replies: calling("glob", { pattern: "**/file-499.ts" }),
    finds: "folder-24/file-499.ts",
  },
  grep: {
    specialist: "researcher",
    replies: calling("grep", { pattern: "only499\\b" }),
    finds: "folder-24/file-499.ts",
  },
  "writer, plain folder": WRITE,
  "writer, clean repository": { ...WRITE, committed: true },
};

function treeOf(count) {
  const files = { ".gitignore": "node_modules\ndist/\n*.log\n.wavework\n" };
  const filler = "export const filler = (value) => value + 1;\n".repeat(40);
  for (let at = 0; at < count; at++) {
    const folder = Math.floor(at / 20);
    files[`part-${folder % 50}/folder-${folder}/file-${at}.ts`] = `${filler}export const only${at} = ${at};\n`;
  }
  for (const [index, { specialist, replies }] of Object.values(cases).entries()) {
    const review = [{ json: { approved: true, findings: [] } }];
    files[`${index}.yaml`] = JSON.stringify({ tasks: [{ id: "only", specialist, prompt: "Go." }] });
    files[`${index}.replies.yaml`] = JSON.stringify({ tasks: { only: replies }, review });
  }
  return files;
}

async function measure(cwd, index, finds) {
  const records = join(cwd, ".wavework");
  const figures = await timeCli(["run", `${index}.yaml`, "--replies", `${index}.replies.yaml`], { cwd });
  if (finds) execFileSync("grep", ["-rqF", finds, "--include=events.jsonl", records]);
  const stats = readdirSync(records, { recursive: true }).map((name) => statSync(join(records, name)));
  rmSync(records, { recursive: true });
  return { ...figures, keptKb: stats.reduce((sum, stat) => sum + (stat.isFile() ? stat.size : 0), 0) / 1024 };
}

export default async function files({ runs, only }) {
  const rows = [];
  for (const [, count] of chosen(sizes, only)) {
    await withProject(treeOf(count), async (cwd) => {
      let base;
      for (const [index, [name, { finds, committed }]] of Object.entries(cases).entries()) {
        if (committed) commitAll(cwd);
        const [{ wallMs, rssMb, keptKb }] = await medians(runs, [() => measure(cwd, index, finds)]);
        base ??= wallMs;
        rows.push([name, count, wallMs, wallMs - base, rssMb, keptKb]);
      }
    });
  }
  table(["Run", "Files", "Wall ms", "Added ms", "Peak MiB", "Kept KiB"], rows);
}
