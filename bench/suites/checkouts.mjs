// What private checkouts cost, against one `cp -a` of the workspace, on files of which most are ignored.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { chosen, medians, table } from "../support/figures.mjs";
import { timeCli } from "../support/process.mjs";
import { commitAll, withProject } from "../support/project.mjs";

const TRACKED = 2000;
const IGNORED = 48_000;
const shell = (command) => [{ tools: [{ name: "shell", input: { command } }] }, "Done."];
const writers = (count) => ({
  tasks: [{ id: "each", for_each: [...Array(count).keys()], specialist: "executor", prompt: "Do {item}." }],
  replies: Object.fromEntries(
    [...Array(count).keys()].map((item) => [
      `each[${item}]`,
      shell(`tail -1 node_modules/package-1/part-1/file-1.js > made-${item}.js`),
    ]),
  ),
});
const cases = {
  "no-writer": { tasks: [{ id: "only", specialist: "researcher", prompt: "Look." }], replies: { only: ["Done."] } },
  "writers-1": writers(1),
  "writers-24": writers(24),
  "writers-240": writers(240),
  "copies-1": { ...writers(1), env: { WAVEWORK_CHECKOUTS: "copy" } },
  "copies-24": { ...writers(24), env: { WAVEWORK_CHECKOUTS: "copy" } },
};

function workspaceFiles() {
  const files = { "work/.gitignore": "node_modules\n" };
  const filler = "export const filler = (value) => value + 1;\n".repeat(100);
  for (let at = 0; at < TRACKED; at++) files[`work/src/part-${at % 100}/file-${at}.ts`] = `${filler}// ${at}\n`;
  for (let at = 0; at < IGNORED; at++)
    files[`work/node_modules/package-${at % 1000}/part-${at % 3}/file-${at}.js`] = `${filler}// ${at}\n`;
  for (const [name, { tasks, replies }] of Object.entries(cases)) {
    files[`${name}.yaml`] = JSON.stringify({ tasks });
    files[`${name}.replies.yaml`] = JSON.stringify({
      tasks: replies,
      review: [{ json: { approved: true, findings: [] } }],
    });
  }
  return files;
}

/** Lets the last case's files reach the disk, and its checkouts be removed, so that they don't slow the next. */
async function settle(cwd) {
  const shelf = join(cwd, "cache/wavework/checkouts");
  while (execFileSync("sh", ["-c", 'ls -A "$0" 2>/dev/null || true', shelf]).length) await delay(100);
  execFileSync("sync");
}

async function timeCopy(cwd) {
  await settle(cwd);
  const start = performance.now();
  execFileSync("cp", ["-a", "work", "copy"], { cwd });
  const wallMs = performance.now() - start;
  rmSync(join(cwd, "copy"), { recursive: true });
  return { wallMs };
}

async function timeCase(cwd, name) {
  await settle(cwd);
  const env = { PATH: process.env.PATH, XDG_CACHE_HOME: join(cwd, "cache"), ...cases[name].env };
  const args = ["run", `${name}.yaml`, "--replies", `${name}.replies.yaml`, "--workspace", "work"];
  const figures = await timeCli(args, { cwd, env });
  const runs = join(cwd, "work/.wavework/runs");
  const folder = join(runs, readdirSync(runs)[0]);
  const events = readFileSync(join(folder, "events.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
  const since = (type) => (events.find((event) => event.type === type)?.at ?? events[0].at) - events[0].at;
  const keptKb = Number.parseInt(execFileSync("du", ["-sk", folder]), 10);
  execFileSync("sh", ["-c", "rm -rf .wavework made-*.js"], { cwd: join(cwd, "work") });
  return { ...figures, readyMs: since("call_ended"), commandMs: since("command_ended"), keptKb };
}

export default async function checkouts({ runs, only }) {
  await withProject(workspaceFiles(), async (cwd) => {
    commitAll(join(cwd, "work"));
    const names = chosen(cases, only).map(([name]) => name);
    const [copy, ...all] = await medians(runs, [
      () => timeCopy(cwd),
      ...names.map((name) => () => timeCase(cwd, name)),
    ]);
    await settle(cwd);
    console.log(`\nOne cp -a of ${TRACKED + IGNORED} files: ${Math.round(copy.wallMs)} ms`);
    const rows = all.map(({ wallMs, readyMs, commandMs, keptKb }, index) => [
      names[index],
      ...[readyMs, commandMs, wallMs].flatMap((ms) => [ms, (ms / copy.wallMs).toFixed(2)]),
      keptKb,
    ]);
    table(
      ["Case", "Checkout ready, ms", "÷ cp", "First command done, ms", "÷ cp", "Whole run, ms", "÷ cp", "Kept KiB"],
      rows,
    );
  });
}
