import { statSync } from "node:fs";
import { get } from "node:http";
import { expect, test } from "vitest";
import { samples } from "../material/support.ts";
import { modelServer } from "../support/model-server.ts";
import { findProgram } from "../support/programs.ts";
import { project } from "../support/project.ts";
import { commitAll } from "../support/workspace.ts";
import { watch } from "./browser.ts";
import { CROSSED, storedRun, timedWaves } from "./journals.ts";

/** What the page of a project's latest run is given. */
async function dataOf(run) {
  expect(await run.run("report -o r.html")).toMatchObject({ code: 0, stderr: "" });
  return JSON.parse(/id="data">(.*?)<\/script>/.exec(run.read("r.html"))[1]);
}

test("by default the report goes into the run's folder, for its owner only", async () => {
  const run = storedRun(timedWaves(CROSSED));
  const { code, stdout } = await run.run("report");
  expect({ code, stdout }).toEqual({ code: 0, stdout: `${run.path(".wavework/runs/stored/report.html")}\n` });
  expect(statSync(stdout.trim()).mode & 0o777).toBe(0o600);
  expect((await run.run("report stored -o new/folder/r.html")).code).toBe(0);
  expect(run.read("new/folder/r.html")).toBe(run.read(".wavework/runs/stored/report.html"));
});

test("a secret of the run is not in the report's diffs, though the report's own process doesn't know it", async () => {
  const key = "sk-live-4f9a8b7c6d5e4f3a2b1c";
  const replies = [
    { tools: [{ name: "read", input: { path: "settings.txt" } }] },
    { tools: [{ name: "edit", input: { path: "settings.txt", old: "slow", new: "fast" } }] },
    "Done.",
    { json: { approved: true, findings: [] } },
  ];
  const { env } = await modelServer(() => replies.shift());
  const spec = { tasks: [{ specialist: "executor", prompt: "Speed it up." }] };
  const run = project({ "settings.txt": `token ${key}\nslow\n`, "spec.yaml": spec });
  expect((await run.run("run spec.yaml", { env: { ...env, OPENAI_API_KEY: key } })).code).toBe(0);
  const { diff, tasks } = await dataOf(run);
  for (const patch of [diff, tasks[0].units[0].attempts[0].diff])
    expect(patch).toContain(" token [redacted]\n-slow\n+fast");
  expect(run.read("r.html").includes(key)).toBe(false);
});

test.each([
  ["report other", 'no run "other"'],
  ["report -o .wavework", "cannot write the report to .wavework"],
  ["report --watch -o r.html", "writes no file"],
])("%s is refused", async (args, message) => {
  const { code, stderr } = await storedRun(timedWaves(CROSSED)).run(args);
  expect(code).toBe(2);
  expect(stderr).toContain(message);
});

test("--watch answers only its own address and path, and ends on Ctrl-C", async () => {
  const { url, child, ended } = await watch(storedRun(timedWaves(CROSSED)));
  const ask = (path, options = {}) =>
    new Promise((resolve) => get(new URL(path, url), options, (response) => resolve(response.resume())));
  const { statusCode, headers } = await ask("data");
  expect(statusCode).toBe(200);
  expect((await ask("data", { headers: { "if-none-match": headers.etag } })).statusCode).toBe(304);
  expect((await ask("data", { headers: { host: "rebound.example" } })).statusCode).toBe(403);
  expect((await ask("data", { method: "DELETE" })).statusCode).toBe(405);
  for (const path of ["/", "/data", "events.jsonl"]) expect((await ask(path)).statusCode).toBe(404);
  child.kill("SIGINT");
  expect((await ended).code).toBe(0);
});

test("a task's diff names lock files without quoting them, and a very large one is left out", async () => {
  const write = (path, content) => [{ tools: [{ name: "write", input: { path, content } }] }, "Done."];
  const tasks = { lock: write("yarn.lock", "locked\n"), big: write("big.txt", "a line\n".repeat(80_000)) };
  const run = project({
    "spec.yaml": { tasks: Object.keys(tasks).map((id) => ({ id, specialist: "executor", prompt: id })) },
    "replies.yaml": { tasks, review: Array(20).fill({ json: { approved: true, findings: [] } }) },
  });
  await run.run("run spec.yaml --replies replies.yaml");
  const [lock, big] = (await dataOf(run)).tasks.map(({ units }) => units[0]?.attempts[0].diff);
  expect(lock).toBe("diff --git a/yarn.lock b/yarn.lock\n# It is not quoted: it is a lock file.\n");
  expect(big).toBe("");
});

test.skipIf(!findProgram("bwrap"))("a task's diff doesn't quote a committed .env file", async () => {
  const tasks = [
    { id: "work", specialist: "executor", prompt: "Look." },
    { id: "set", needs: "work", run: "echo PORT=2 >> .env.production" },
  ];
  const replies = { tasks: { work: ["Done."] }, review: [{ json: { approved: true, findings: [] } }] };
  const run = project({ ".env.production": "HIDDEN=1\n", "spec.yaml": { tasks }, "replies.yaml": replies });
  commitAll(run.dir);
  await run.run("run spec.yaml --replies replies.yaml");
  expect((await dataOf(run)).tasks[1].units[0].attempts[0].diff).toContain("it may hold secrets");
  expect(run.read("r.html")).not.toContain("HIDDEN");
});

test("an item's value is redacted before it is shortened", async () => {
  const key = "sk-live-4f9a8b7c6d5e4f3a2b1c";
  const run = project({ "spec.yaml": { tasks: [{ for_each: [`${"x".repeat(92)}${key}`], run: "true" }] } });
  await run.run("run spec.yaml", { env: { OPENAI_API_KEY: key } });
  expect((await dataOf(run)).tasks[0].units[0].value).toBe(`${"x".repeat(92)}[redact…`);
});

test("the page holds pictures of up to 2 MB each and 10 MB in all, and only the run's own", async () => {
  const MB = 1024 * 1024;
  const hashes = [..."abcdefg"].map((_, at) => String(at).repeat(64));
  const sizes = [2 * MB + 1, ...Array(6).fill(2 * MB - 100)];
  const files = [...hashes, "../../../../outside", "f".repeat(64)].map((hash, at) => ({
    name: "a.png",
    hash,
    bytes: sizes[at] ?? 10,
    mediaType: "image/png",
  }));
  const run = storedRun([...timedWaves([[["a", 10]]]), [1, { type: "attempt_attached", task: "a", files }]]);
  const stored = hashes.map((hash) => [`.wavework/runs/stored/attachments/${hash}.png`, samples["courier.png"]]);
  run.write({ ...Object.fromEntries(stored), "outside.png": "private" });
  expect(Object.keys((await dataOf(run)).pictures).sort()).toEqual(hashes.slice(1, 6));
});

test("a failed, a killed and a stopped run give their resume command, and no item of theirs is running", async () => {
  const tasks = [{ id: "each", specialist: "agent", needs: [] }];
  const begun = [
    [0, { type: "scheduled", scope: "", schedule: "waves", tasks, waves: [["each"]] }],
    [1, { type: "items_listed", task: "each", items: ["a"] }],
    [2, { type: "attempt_started", task: "each", item: 0, basis: { prompt: "" } }],
  ];
  const ending = (status) => [
    [3, { type: "task_ended", task: "each", status: "pending" }],
    [4, { type: "run_ended", status, reason: "why" }],
  ];
  for (const end of [ending("failed"), [], ending("stopped")]) {
    const run = storedRun([...begun, ...end]);
    const data = await dataOf(run);
    expect([data.resume.command, data.tasks[0].units[0].status]).toEqual(["wavework resume stored", "pending"]);
    expect((await run.json(["show", "stored", "each[0]"])).status).toBe("pending");
  }
  const run = storedRun(begun);
  await run.run(["report", "--workspace", run.dir, "-o", "r.html"]);
  expect(run.read("r.html")).toContain(`wavework resume stored --workspace ${run.dir}`);
});

test("checks, the judge and the final checks take time in the terminal and on the critical path", async () => {
  const verdict = { pass: true, reason: "" };
  const events = (ms) => [
    ...timedWaves([
      [
        ["checked", 100],
        ["sibling", 1000],
      ],
    ]).filter(([, { type }]) => !/^(task|run)_ended/.test(type)),
    [7000, { type: "checked", task: "checked", key: "k", check: "run: sleep 6", ...verdict, ms: ms(6000) }],
    [9000, { type: "judged", verdicts: [{ task: "checked", criteria: "c", ...verdict }], ms: ms(2000) }],
    ...["checked", "sibling"].map((task) => [9000, { type: "task_ended", task, status: "done" }]),
    [12_000, { type: "checked", key: "k", check: "run: sleep 3", ...verdict, ms: ms(3000) }],
    [12_000, { type: "run_ended", status: "done" }],
  ];
  const run = storedRun(events((ms) => ms));
  expect((await run.run("show")).stdout).toMatch(/checked +8\.1s\n.*sibling +1\.0s\n +\(final checks\) +3\.0s/);
  expect((await run.run("show stored checked")).stdout).toMatch(/ 8\.1s [\s\S]*Attempt 1 8\.1s[\s\S]*sleep 6 6\.0s/);
  const { tasks, criticalMs, barrierLossMs } = await dataOf(run);
  expect(tasks.map(({ critical }) => critical)).toEqual([true, undefined]);
  expect([criticalMs, barrierLossMs]).toEqual([11_100, 900]);

  const withoutTimes = await dataOf(storedRun(events(() => undefined)));
  expect([withoutTimes.criticalMs, withoutTimes.tasks[0].ms]).toEqual([1000, 100]);
});

test("a real run records when its checks ran and when it was judged", async () => {
  const { env } = await modelServer(({ format }) =>
    format ? { json: { verdicts: [{ task: "a", pass: true, reason: "Good." }] } } : "ok",
  );
  const task = { id: "a", prompt: "Go.", done_when: "It is ok.", check: { run: "true" } };
  const run = project({ "spec.yaml": { tasks: [task] } }, env);
  await run.run("run spec.yaml");
  const times = run.events().filter(({ type }) => type === "checked" || type === "judged");
  const [{ verifying }] = (await dataOf(run)).tasks;
  expect(verifying.reduce((sum, [start, end]) => sum + end - start, 0)).toBe(times[0].ms + times[1].ms);
});
