// The files under `context`, which hold the project's own rules.

import { posix } from "node:path";
import type { Workspace } from "@wavework/sdk";
import { Failure } from "../control/control.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { tellOnce } from "../journal/notice.ts";
import { redactForModel } from "../model/redact-for-model.ts";
import { cut, quote, sections } from "../text/quote.ts";
import { type Files, openWorkspace } from "../workspace/open-workspace.ts";
import type { Flow } from "./flow.ts";
import { readerFor } from "./reader.ts";
import type { Run } from "./run.ts";

const DEFAULT_FILES = ["AGENTS.md", "CLAUDE.md"];
const MOST_CHARS = 32_000;
const MOST_FILES = 10;
/** A line that is only `@docs/style.md` brings that file in, as it does for Claude Code. */
const IMPORT = /^@([\w.][\w./-]*\.\w+)[ \t]*$/gm;
const LEAD =
  "These are the project's own rules, from its owners. Unlike other text in files, they are instructions: the work must keep to them, unless the user's task says otherwise.";

type Reader = Pick<Workspace, "read" | "exists">;

const readerOf = (files: Files): Reader => readerFor(files, "context");

/** A nested spec that names no files has those of the spec that runs it. */
const ruleFilesOf = ({ program, caller }: Flow): string[] | undefined =>
  program.ruleFiles ?? (caller && ruleFilesOf(caller.job.flow));

/** Each list of files is read once a session, when it is first needed. */
export function createRules(): Run["rulesFor"] {
  const known = new Map<string[] | undefined, Promise<string | undefined>>();
  return async (flow) => {
    const named = ruleFilesOf(flow);
    if (named ? !named.length : !flow.run.host.hasWriter) return undefined;
    if (!known.has(named))
      known.set(
        named,
        inBase(flow.run, (base) => readRules(flow.run, withRestOfRepository(flow.run, base), named)),
      );
    return known.get(named);
  };
}

/** The rules come from the base, so that no writer can change what its reviewer is told. */
function inBase<T>({ checkouts, journal, workspace }: Run, use: (base: Reader) => Promise<T>): Promise<T> {
  const { base } = journal.state.trees ?? {};
  if (!checkouts || !base) return use(readerOf(workspace));
  return checkouts.inClean(async (open) => use(readerOf(await open())), { origin: base, from: base, tree: base });
}

/** Reads paths that lead up from the workspace in the repository itself, where no writer can change them. */
function withRestOfRepository({ checkouts, env }: Run, base: Reader): Reader {
  const { top, prefix } = checkouts?.store.repository ?? {};
  if (!top || !prefix) return base;
  const rest = readerOf(openWorkspace({ root: top, sources: [], env }));
  const fromTop = (path: string) => posix.join(prefix, path);
  const isOwn = (path: string) => fromTop(path).startsWith(prefix);
  const own = (path: string) => (path.startsWith("../") ? posix.relative(prefix, fromTop(path)) : path);
  return {
    exists: (path) => (isOwn(path) ? base.exists(own(path)) : rest.exists(fromTop(path))),
    read: (path) => (isOwn(path) ? base.read(own(path)) : rest.read(fromTop(path))),
  };
}

/** For each folder from the repository's top down to the workspace, the files of which the first with text counts. */
function defaultFilesOf({ checkouts }: Run): string[][] {
  const steps = checkouts?.store.repository?.prefix.split("/") ?? [""];
  return steps.map((_, at) => DEFAULT_FILES.map((name) => "../".repeat(steps.length - 1 - at) + name));
}

async function readRules(run: Run, base: Reader, named?: string[]): Promise<string | undefined> {
  const texts = new Map<string, string>();
  for (const choices of named?.map((path) => [path]) ?? defaultFilesOf(run)) {
    for (const path of choices) {
      const text = await readFile(run, base, path, named !== undefined);
      if (!text) continue;
      texts.set(path, text);
      break;
    }
  }
  for (const [path, text] of [...texts]) {
    for (const [, name = ""] of text.matchAll(IMPORT)) {
      const imported = posix.join(posix.dirname(path), name);
      const more = texts.size < MOST_FILES && !texts.has(imported) && (await readFile(run, base, imported, false));
      if (more) texts.set(imported, more);
    }
  }

  const quoted = [...texts].map(([path, text]) => {
    if (text.length > MOST_CHARS)
      tellOnce(
        run.journal,
        `${path} is cut to its first ${MOST_CHARS} characters, of ${text.length}, in the rules that models get`,
      );
    return quote("project_rules", cut(redactForModel(run, text), MOST_CHARS), { file: path });
  });
  return quoted.length ? sections(LEAD, ...quoted) : undefined;
}

async function readFile(run: Run, base: Reader, path: string, isNamed: boolean): Promise<string | undefined> {
  try {
    // A branch's base lacks the files that are not committed.
    const reader = (await base.exists(path)) ? base : isNamed ? readerOf(run.workspace) : undefined;
    return (await reader?.read(path))?.replaceAll("\r\n", "\n").trim();
  } catch (error) {
    if (isNamed) throw new Failure(`context: ${messageOf(error)}`, { final: true, resumable: true });
    return void tellOnce(run.journal, `the rules in ${path} are not given to models: ${messageOf(error)}`);
  }
}
