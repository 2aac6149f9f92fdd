import { spawnSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withProgram } from "./checkouts/support.ts";
import { modelServer } from "./support/model-server.ts";
import { findProgram } from "./support/programs.ts";
import { project, repository } from "./support/project.ts";
import { commitAll, git } from "./support/workspace.ts";

const specs = join(repository, "specs");
const names = readdirSync(specs).flatMap((file) => /^([\w-]+)\.yaml$/.exec(file)?.[1] ?? []);
const WRITERS = ["feature", "fix-tests", "migrate", "three-approaches"];
const ARGUMENTS = {
  intent: ["-i", "message=I was charged twice"],
  invoices: ["-i", "file=inbox/paper.pdf"],
  campaign: ["-f", `brief=${specs}/briefs/saas-launch.md`],
  "pr-review": ["-f", `diff=${specs}/briefs/search.diff`],
};
const PROJECTS = { migrate: "helpers", "translate-docs": "manual", invoices: "bills" };
const noSandbox = !findProgram("bwrap");

async function play(name, { replies = name, args = ARGUMENTS[name] ?? [] } = {}) {
  const p = project();
  cpSync(join(specs, "projects", PROJECTS[name] ?? "invoice"), p.dir, { recursive: true });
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

// These need a server, a remote or a person, and have tests of their own.
for (const name of names.filter((each) => !["mcp-files", "issue-to-pr", "plan-first"].includes(each))) {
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

test.skipIf(noSandbox)("migrate lands the good files, and lists the one that broke a test", async () => {
  const { changes, tasks, testsPass, stderr } = await play("migrate");
  expect(changes).toMatchObject({ files: ["lib/clamp.js", "lib/slug.js", "lib/sum.js"], landed: true });
  expect(tasks.migrate.failed_items).toMatchObject([{ value: "lib/greet.js" }]);
  expect([testsPass(), stderr]).toEqual([true, expect.stringContaining("let the run go on: lib/greet.js")]);
});

test.skipIf(noSandbox)("three-approaches lands only the one that the judge chose", async () => {
  const { output, p } = await play("three-approaches");
  expect([output, p.read("src/money.js")]).toEqual([
    expect.stringContaining("toFixed"),
    expect.stringContaining("toFixed"),
  ]);
});

test.skipIf(noSandbox)(
  "issue-to-pr pushes a branch and opens one pull request, with the answer as its text",
  async () => {
    const [p, remote] = [project(), project()];
    cpSync(join(specs, "projects/invoice"), p.dir, { recursive: true });
    commitAll(p.dir);
    git(remote.dir, "init -q --bare");
    git(p.dir, `remote add origin ${remote.dir}`);
    const opened = remote.path("opened");
    const gh = withProgram(
      "gh",
      `case $2 in list) cat ${opened} 2>/dev/null;; *) { echo "$GH_TOKEN $*"; cat; } >> ${opened};; esac`,
    );
    const spec = join(specs, "issue-to-pr");
    const args = [
      "run",
      `${spec}.yaml`,
      "--replies",
      `${spec}.replies.yaml`,
      "-i",
      "number=7",
      "-f",
      `issue=${specs}/briefs/invoice-issue.md`,
    ];
    const { code, output, changes } = await p.json(args, { env: { ...gh, GH_TOKEN: "token" } });
    expect([code, changes.branch, git(p.dir, "status --porcelain")]).toEqual([0, "fix/7", ""]);
    expect(git(remote.dir, "show fix/7:src/total.js")).toContain("cents * quantity");
    expect(remote.read("opened")).toBe(`token pr create --head fix/7 --title Fix issue 7 --body-file -\n${output}`);
  },
);

test("translate-docs mirrors the tree in each language, and pays again only for a page that changed", async () => {
  const { p } = await play("translate-docs");
  expect(p.read("translations/de/guide/stations.md")).toContain("# Pegel");
  expect(readdirSync(p.path("translations/fr"))).toEqual(["guide", "index.md"]);

  const { env, requests } = await modelServer();
  const translate = () => p.json(["run", join(specs, "translate-docs.yaml")], { env });
  await translate();
  expect(requests.map(({ text }) => text.includes("Gezeitentafel"))).toEqual([true, true, true, true]);
  p.write({ "docs/index.md": "# Tidebook 2" });
  expect((await translate()).usage).toMatchObject({ calls: 2, reused: 2 });
});

test("research ends with the source that the answer left out", async () => {
  const { output, sources } = await play("research");
  expect(sources).toHaveLength(2);
  expect(output).toMatch(/uncertain\.\n\nSources:\n- What energy costs: <https:\/\/example.org\/energy-costs>$/);
});

test("writer-and-critic gives the draft that the critic approved", async () => {
  const { output, rounds } = await play("writer-and-critic");
  expect([output, rounds]).toMatchObject([expect.stringContaining("Our new"), [{ reasons: [{ from: "critique" }] }]]);
});

test.skipIf(noSandbox)("plan-first takes a comment on its plan, and builds until the tests pass", async () => {
  const { code, p, testsPass } = await play("plan-first");
  const again = await p.json(["resume", "--reject", "agree", "--comment", "Leave the tests alone"]);
  expect([code, again.waiting[0].question]).toEqual([3, expect.stringContaining("The tests stay")]);
  const { rounds } = await p.json("resume --approve agree");
  expect([rounds.map(({ task }) => task), testsPass()]).toEqual([["plan", "build"], true]);
});
