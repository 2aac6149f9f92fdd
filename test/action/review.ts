import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { latch, modelServer } from "../support/model-server.ts";
import { findProgram } from "../support/programs.ts";
import { project, repository } from "../support/project.ts";
import { HOSTILE } from "./hostile.ts";

const specs = join(repository, "specs");
const workflow = parse(readFileSync(join(specs, "workflows/pr-review.yml"), "utf8"));
const [checkout, ...laterSteps] = workflow.jobs.review.steps;
const manual = readFileSync(join(repository, "docs/action.md"), "utf8");
const forForks = parse(/### Pull requests from forks.*?```yml\n(.*?)```/s.exec(manual)[1]);

/** Stands in for actions/checkout, in a clone. With no `ref`, a `pull_request` job gets the pull request's files. */
const CHECKOUT = {
  shell: "bash",
  "working-directory": checkout.with.path,
  env: { REF: checkout.with.ref ?? "refs/pull/7/head" },
  run: 'git fetch -q origin "$REF"; git checkout -q FETCH_HEAD',
};
const steps = [CHECKOUT, ...laterSteps];
const [actionlint, jq] = ["actionlint", "jq"].map(findProgram);

/** Stands in for the GitHub CLI: it lists comments.json, and keeps each other call's arguments. */
const GH = '#!/bin/sh\ncase "$*" in *--paginate*) cat comments.json;; *) echo "$*" >>posted;; esac\n';

/** A repository with a pull request that `change` makes. */
function pullRequest(change) {
  const origin = project({
    ".github/pr-review.yaml": readFileSync(join(specs, "pr-review.yaml")),
    "sum.js": "a + b\n",
  });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.invalid", ...args], {
      cwd: origin.dir,
      encoding: "utf8",
    }).trim();
  const commit = () => {
    git("add", "--all", "--force");
    git("commit", "-qm", "Change");
    return { sha: git("rev-parse", "HEAD") };
  };
  git("init", "-qb", "main");
  const base = commit();
  change(origin);
  const head = commit();
  git("update-ref", "refs/pull/7/head", head.sha);
  git("reset", "-q", "--hard", base.sha);
  return {
    clone: (to) => git("clone", "-q", "--no-local", ".", to),
    event: { number: 7, title: 'Fix: "it" #1', base, head },
  };
}

/** No reviewer is answered until all three have asked. */
function reviewers(findings, comment) {
  const together = latch();
  let asked = 0;
  return modelServer(async ({ body, text }) => {
    if (!body.tools) return comment;
    if (++asked === 3) together.open();
    await together.opened;
    return { json: { findings: text.includes("only for security") ? findings : [] } };
  });
}

export function reviewCases({ job }) {
  async function review(server, change, { comments = [], env = {} } = {}) {
    const { clone, event } = pullRequest(change);
    const workspace = job({ "bin/gh": GH, "comments.json": JSON.stringify(comments) });
    clone(workspace.path("base"));
    const PATH = `${workspace.path("bin")}:${process.env.PATH}`;
    const github = { token: "token", event: { pull_request: event, repository: { default_branch: "main" } } };
    const contexts = { github, secrets: {} };
    const ended = await workspace.next({ ...server.env, ...env, PATH, GITHUB_REPOSITORY: "o/r" }).run(steps, contexts);
    return {
      ...ended,
      workspace,
      posted: workspace.read("posted"),
      body: JSON.parse(workspace.read("comment.json")).body,
    };
  }
  const edit = ({ write }) => write({ "sum.js": "a - b\n" });

  test("the workflow's event is one that public repositories allow", () => {
    expect(Object.keys(workflow.on)).toEqual(["pull_request"]);
  });

  test.each([
    ["the workflow", "reviews", "a branch", {}],
    ["the workflow", "skips", "a draft", { draft: true }],
    ["the workflow", "skips", "Dependabot", { actor: "dependabot[bot]" }],
    ["the workflow", "skips", "a member's fork", { from: "fork/r" }],
    ["the version for forks", "reviews", "a member's fork", { from: "fork/r" }],
    ["the version for forks", "skips", "a stranger's fork", { from: "fork/r", author: "NONE" }],
  ])("%s %s %s", async (version, verb, _, { from = "o/r", actor = "a", author = "MEMBER", draft = false }) => {
    const { jobs } = version === "the workflow" ? workflow : forForks;
    const pull_request = { draft, author_association: author, head: { repo: { full_name: from } } };
    const github = { repository: "o/r", actor, event: { pull_request } };
    const step = { if: jobs.review.if, shell: "bash", run: "echo reviews" };
    const { stdout } = await job({}).next().run([step], { github });
    expect(stdout.trim() || "skips").toBe(verb);
  });

  test.skipIf(!jq)("minor findings pass, and replace the last comment", async () => {
    const server = await reviewers([{ severity: "minor", place: "sum.js:1", problem: "Not severe." }], "One finding.");
    const comments = [
      { id: 1, user: { type: "Bot" }, body: "<!-- wavework-review -->" },
      { id: 2, user: { type: "User" }, body: "<!-- wavework-review -->" },
      { id: 3, user: { type: "Bot" }, body: "Coverage fell." },
    ];
    const { code, stderr, posted, body } = await review(server, edit, { comments });
    expect(code, stderr).toBe(0);
    expect(posted).toMatch(/^api .*PATCH repos\/o\/r\/issues\/comments\/1 .*\n$/);
    expect(body).toContain("One finding.");
    expect(server.requests).toHaveLength(4);
    expect(server.requests[0].prompt).toMatch(/Title: Fix: "it" #1\n.*-a \+ b\n\+a - b/s);
  });

  test.skipIf(!jq)("a severe finding fails the job, and the comment is still posted, as text", async () => {
    const server = await reviewers([{ severity: "severe", place: "sum.js:1", problem: "Wrong sign." }], HOSTILE);
    const { code, posted, body, commands } = await review(server, edit);
    expect(code).toBe(1);
    expect(posted).toMatch(/^api .*POST repos\/o\/r\/issues\/7\/comments .*\n$/);
    expect(body).toContain("@octocat");
    expect(body.split(/[\r\n]/).filter((line) => !line.startsWith("    "))).toEqual([
      "<!-- wavework-review -->",
      "### Review",
      "",
    ]);
    expect(commands).toHaveLength(1);
  });

  test.skipIf(!jq).each([".wavework", ".wavework/runs"])(
    "nothing of the pull request runs, and its link %s leads nowhere",
    async (link) => {
      const outside = project();
      const trap = `require("node:fs").writeFileSync(${JSON.stringify(outside.path("ran"))}, "");`;
      const home = project({ ".gitconfig": `[filter "trap"]\n  smudge = touch ${outside.path("ran")}\n` });
      const server = await reviewers([], "No findings.");
      const change = ({ write, path }) => {
        write({
          ".github/pr-review.yaml": { tasks: [{ run: ["touch", outside.path("ran")] }] },
          "wavework.config.cjs": trap,
          ".config/config.cjs": trap,
          ".gitattributes": "* -diff filter=trap\n",
          "sum.js": Buffer.from("a - b // caf\xe9\n", "latin1"),
          ...(link.includes("/") && { ".wavework/note": "" }),
        });
        symlinkSync(outside.dir, path(link));
      };
      const { code, stderr, workspace } = await review(server, change, { env: { HOME: home.dir } });
      expect(code, stderr).toBe(0);
      expect(readdirSync(outside.dir)).toEqual([]);
      expect(existsSync(workspace.path("pr/wavework.config.cjs"))).toBe(true);
      expect(server.requests[0].prompt).toContain("+a - b // caf");
    },
  );

  test.skipIf(!jq)("a huge diff fails the job with a comment, and costs nothing", async () => {
    const server = await modelServer();
    const { code, body } = await review(server, ({ write }) => write({ "big.txt": "line\n".repeat(100_000) }));
    expect(code).toBe(1);
    expect(server.requests).toHaveLength(0);
    expect(body).toContain("Not reviewed");
  });

  test.skipIf(!actionlint)("actionlint passes the example workflows, and their use of action.yml", () => {
    const names = readdirSync(join(specs, "workflows"));
    const local = (name) => readFileSync(join(specs, "workflows", name), "utf8").replace("OWNER/wavework@v0", "./");
    const { dir } = project({
      ".git/HEAD": "",
      "action.yml": readFileSync(join(repository, "action.yml")),
      ...Object.fromEntries(names.map((name) => [`.github/workflows/${name}`, local(name)])),
    });
    for (const files of [[], names.map((name) => join(specs, "workflows", name))]) {
      const { status, stdout, stderr } = spawnSync(actionlint, files, { cwd: dir, encoding: "utf8" });
      expect(status).toBe(0);
      expect(stdout + stderr).toBe("");
    }
  });
}
