// Runs git on Wavework's own terms: the user's and the system's settings are not read, nor is a checkout's `.git`.

import { spawn } from "node:child_process";
import type { Writable } from "node:stream";
import { allowedEnvironment } from "@wavework/sdk";
import { Failure } from "../control/control.ts";
import { bytesOfPath, nameOf } from "../files/listing.ts";
import type { Env } from "../spec/secrets.ts";
import { failedForRoom } from "../workspace/full-disk.ts";

export interface GitOptions {
  input?: string | Buffer;
  /** The index file, for commands that use one. */
  index?: string;
  workTree?: string;
  /** Exit codes besides 0 that are no failure. */
  allow?: number[];
  /** Gets the output, which is then not returned. */
  output?: Writable;
}

export type Git = (args: string[], options?: GitOptions) => Promise<Buffer>;

/** A git command that failed. `code` is ENOSPC if the disk is full, as in Node's own errors. */
export class GitFailure extends Failure {
  readonly code?: string;

  constructor(args: string[], stderr: string, { isDiskFull = false } = {}) {
    const command = args.find((arg) => /^[a-z-]+$/.test(arg) && !arg.startsWith("-"));
    super(`git ${command ?? ""} failed: ${stderr.trim().split("\n")[0]}`, { final: true, resumable: true });
    if (isDiskFull) this.code = "ENOSPC";
  }
}

/** Commits are made only as input to a merge, so they are all alike. */
const NOBODY = { NAME: "Wavework", EMAIL: "wavework@localhost", DATE: "1000000000 +0000" };

const ENVIRONMENT = {
  LC_ALL: "C",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_ATTR_NOSYSTEM: "1",
  GIT_NO_LAZY_FETCH: "1",
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_OPTIONAL_LOCKS: "0",
  ...Object.fromEntries(
    Object.entries(NOBODY).flatMap(([key, value]) =>
      ["AUTHOR", "COMMITTER"].map((who) => [`GIT_${who}_${key}`, value]),
    ),
  ),
};

export function gitIn(program: string, gitFolder: string): Git {
  return (args, options = {}) => {
    const env = { ...ENVIRONMENT, GIT_DIR: gitFolder, GIT_INDEX_FILE: options.index, GIT_WORK_TREE: options.workTree };
    return runGit(
      { program, cwd: options.workTree ?? "/", env, writesTo: options.workTree ?? gitFolder },
      args,
      options,
    );
  };
}

/** Starts a git that takes one request after another, and ends when its input does. */
export function startGit(program: string, gitFolder: string, args: string[]) {
  const env = { ...ENVIRONMENT, GIT_DIR: gitFolder };
  return spawn(program, args, { cwd: "/", env, detached: true, stdio: ["pipe", "pipe", "ignore"] });
}

const USERS_OWN = /^(EMAIL|GIT_(AUTHOR|COMMITTER|CONFIG|LFS|SSH)\w*|SSH_AUTH_SOCK)$/;

/** Git with the user's settings, for what is done in their name. Their hooks stay off. */
export function gitAsUser(program: string, cwd: string, given: Env): Git {
  const own = Object.entries(given).filter(([name]) => USERS_OWN.test(name));
  const env = {
    ...allowedEnvironment(given, { trusted: true }),
    ...Object.fromEntries(own),
    LC_ALL: "C",
    GIT_OPTIONAL_LOCKS: "0",
  };
  return (args, options = {}) =>
    runGit(
      { program, cwd, env: { ...env, GIT_INDEX_FILE: options.index }, writesTo: cwd },
      ["-c", "core.hooksPath=/dev/null", ...args],
      options,
    );
}

interface Start {
  program: string;
  cwd: string;
  env: Env;
  writesTo: string;
}

function runGit(
  { program, cwd, env, writesTo }: Start,
  args: string[],
  { input, allow = [], output }: GitOptions,
): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // In a group of its own, Ctrl-C does not end it halfway.
    const child = spawn(program, args, { cwd, env, detached: true });
    child.on("error", (error) => reject(new GitFailure(args, error.message)));
    if (!child.pid) return;
    const chunks: Buffer[] = [];
    let stderr = "";
    if (output) child.stdout.pipe(output, { end: false });
    else child.stdout.on("data", (chunk) => chunks.push(chunk));
    child.stderr.on("data", (chunk) => (stderr += chunk));
    child.stdin.on("error", () => {}).end(input);
    child.on("close", (code) => {
      if (code === 0 || allow.includes(code ?? -1)) return resolve(Buffer.concat(chunks));
      const isDiskFull = failedForRoom(stderr, writesTo);
      const complaint = isDiskFull ? "the disk is full" : stderr.replace(/^(warning|hint): .*\n/gm, "");
      reject(new GitFailure(args, complaint || `exit code ${code}`, { isDiskFull }));
    });
  });
}

/** The fields of output that was asked for with `-z`. */
export function fieldsOf(output: Buffer): string[] {
  const fields: string[] = [];
  for (let start = 0, end = output.indexOf(0); end >= 0; start = end + 1, end = output.indexOf(0, start)) {
    fields.push(nameOf(output.subarray(start, end)));
  }
  return fields;
}

/** Fields as input for a command that has `-z`. */
export const asFields = (fields: string[]): Buffer => bytesOfPath(fields.map((field) => `${field}\0`).join(""));

export const lineOf = (output: Buffer): string => output.toString().trim();
