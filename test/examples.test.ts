import { spawnSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "./support/programs.ts";
import { project, repository } from "./support/project.ts";

const specs = join(repository, "specs");
const names = readdirSync(specs).flatMap((file) => /^([\w-]+)\.yaml$/.exec(file)?.[1] ?? []);
const WRITERS = ["feature", "fix-tests"];
const ARGUMENTS = {
  campaign: ["-f", `brief=${specs}/briefs/saas-launch.md`],
  "pr-review": ["-f", `diff=${specs}/briefs/search.diff`],
};
const noSandbox = !findProgram("bwrap");

async function play(name, { replies = name, args = ARGUMENTS[name] ?? [] } = {}) {
  const p = project();
  cpSync(join(specs, "projects/invoice"), p.dir, { recursive: true });
  const testsPass = () => spawnSync(process.execPath, ["--test"], { cwd: p.dir }).status === 0;
  const before = WRITERS.includes(name) && testsPass();
  const result = await p.json([
    "run",
    join(specs, `${name}.yaml`),
    "--replies",
    join(specs, `${replies}.replies.yaml`),
    ...args,
  ]);
  return { ...result, p, before, testsPass };
}

// The MCP example has a test of its own, which runs it against the installed reference server.
for (const name of names.filter((each) => each !== "mcp-files")) {
  test.skipIf(WRITERS.includes(name) && noSandbox)(`specs/${name}.yaml runs on its replies`, async () => {
    expect(await play(name)).toMatchObject({ code: 0, status: "done", scripted: true });
  });
}

test.skipIf(noSandbox)("fix-tests takes really failing tests to green, and its patch takes them back", async () => {
  const { before, testsPass, waves, p } = await play("fix-tests");
  expect(before).toBe(false);
  expect(testsPass()).toBe(true);
  expect(waves[1]).toEqual(["fix-money", "fix-total"]);
  const undone = spawnSync("git", ["apply", "-R"], { cwd: p.dir, input: (await p.run("show --diff")).stdout });
  expect(undone.status).toBe(0);
  expect(testsPass()).toBe(false);
});

test.skipIf(noSandbox)("fix-tests fails when an executor only claims success", async () => {
  expect(await play("fix-tests", { replies: "fix-tests.claims" })).toMatchObject({
    code: 1,
    tasks: { "fix-total": { status: "failed" } },
  });
});

test("the campaign's two briefs get plans of different shapes", async () => {
  const small = await play("campaign", {
    replies: "campaign.hardware",
    args: ["-f", `brief=${specs}/briefs/hardware-weekend.md`],
  });
  const shapes = [await play("campaign"), small].map(({ code, waves }) => [code, waves.map(({ length }) => length)]);
  expect(shapes).toEqual([
    [0, [1, 2, 2]],
    [0, [2]],
  ]);
});
