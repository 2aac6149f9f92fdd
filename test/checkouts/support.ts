import * as fs from "node:fs";
import { approval, call, isFix, isReview, staged } from "../support/answers.ts";
import { findProgram } from "../support/programs.ts";
import { project } from "../support/project.ts";
import { commitAll } from "../support/workspace.ts";

export const bwrap = findProgram("bwrap");
export const shell = (command) => call("shell", { command });
export const write = (path, content) => call("write", { path, content });
export const edit = (path, old, replacement) => call("edit", { path, old, new: replacement });
export const executor = (id, more = {}) => ({ id, specialist: "executor", prompt: `Do <${id}>.`, ...more });

/** The environment for each way of making a checkout. */
export const METHODS = {
  "an overlay": () => ({}),
  "an overlay under an old bubblewrap": () =>
    withProgram("bwrap", `case "$*" in *--overlay-src*) exit 1;; esac\nexec ${bwrap} "$@"`),
  copies: () => ({ WAVEWORK_CHECKOUTS: "copy" }),
};

export function withProgram(name, script) {
  const kit = project({ [name]: `#!/bin/sh\n${script}\n` });
  fs.chmodSync(kit.path(name), 0o755);
  return { PATH: `${kit.dir}:${process.env.PATH}` };
}

/**
 * A repository whose spec runs against a model that follows `turns`: by the id in a task's prompt, or `fix`, a list of
 * turns or a function from the request to one. A turn may be a function too. `review` lists verdicts, before approvals.
 */
export async function team(spec, turns = {}, files = {}, { env = {}, commit = true } = {}) {
  const { review = [], ...byTask } = turns;
  const p = await staged(
    spec,
    async (request) => {
      const script = isFix(request) ? byTask.fix : byTask[/Do <([^>]+)>/.exec(request.prompt)?.[1]];
      const list = typeof script === "function" ? script(request) : script;
      const turn = isReview(request) ? (review.shift() ?? approval) : (list?.[request.results.length] ?? "Done.");
      return typeof turn === "function" ? ((await turn(request)) ?? "Done.") : turn;
    },
    files,
  );
  if (commit) commitAll(p.dir);
  const inEnv = (method) => (args) => p[method](args, { env });
  const requestsOf = (id) =>
    p.requests.filter(
      (each) => !isReview(each) && (id === "fix" ? isFix(each) : !isFix(each) && each.prompt.includes(`Do <${id}>`)),
    );
  return {
    ...p,
    run: inEnv("run"),
    json: inEnv("json"),
    start: inEnv("start"),
    runWith: (args, more) => p.run(args, { env: { ...env, ...more } }),
    has: (name) => fs.existsSync(p.path(name)),
    reviews: () => p.requests.filter(isReview),
    /** The first request of each attempt. */
    attempts: (id) => requestsOf(id).filter(({ results }) => !results.length),
    /** What the tools of a task's last attempt gave. */
    results: (id) => requestsOf(id).at(-1).results,
  };
}

/** Each file's kind, executable bit and content, by path. */
export function filesIn(folder, skip = /^\.(git|wavework)$/, prefix = "") {
  const files = {};
  for (const name of fs.readdirSync(folder, "buffer").filter((each) => !skip.test(each.toString()))) {
    const path = Buffer.concat([Buffer.from(folder), Buffer.from("/"), name]);
    const stat = fs.lstatSync(path);
    const key = prefix + name.toString("latin1");
    if (stat.isDirectory()) Object.assign(files, filesIn(path, skip, `${key}/`));
    else if (stat.isSymbolicLink()) files[key] = `-> ${fs.readlinkSync(path)}`;
    else files[key] = `${stat.mode & 0o100 ? "x " : ""}${fs.readFileSync(path, "latin1")}`;
  }
  return files;
}
