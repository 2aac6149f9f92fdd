import { resolve } from "node:path";
import type { Json, WebSource } from "@wavework/sdk";
import { Refusal } from "../diagnostics/diagnostic.ts";
import { createProblems, unlessRefused } from "../diagnostics/problems.ts";
import { conform } from "./conform.ts";
import { readText } from "./read-text.ts";
import type { RepliesFile } from "./schema.ts";
import { fromYaml } from "./source.ts";
import { exactData } from "./spelling.ts";
import { asList } from "./values.ts";

/** One reply of a model, as a replies file holds it. */
export type ScriptedReply =
  | string
  | {
      text?: string;
      json?: Json;
      tools?: { name: string; input?: Json }[];
      sources?: WebSource[];
      stop?: "cut_off" | "refused";
    };

/** The lists that answer calls which no task of the spec makes. */
export const ROLE_LISTS = ["plan", "barrier", "verdicts", "synthesis", "review", "expect"] as const;

/** Each caller's replies, in order of use. A task's key is `ID`, `ID[2]` or `PARENT/ID`. */
export type Replies = { tasks?: Record<string, ScriptedReply[]> } & {
  [List in (typeof ROLE_LISTS)[number]]?: ScriptedReply[];
};

/** A recording holds every report of a run, so it may be far larger than a spec. */
const MAX_MEGABYTES = 128;

export async function loadReplies(file: string): Promise<Replies> {
  const text = readText(resolve(file), MAX_MEGABYTES);
  if (typeof text !== "string") throw new Refusal([text]);
  const problems = createProblems();
  const yaml = fromYaml(resolve(file), text, problems);
  const written =
    yaml && conform<RepliesFile>({ ...yaml, value: yaml.value ?? {} }, await import("./generated/replies.js"));
  const script = exactData(unlessRefused(problems, written).value as Json) as RepliesFile;
  const byTask = Object.entries(script.tasks ?? {}).map(([id, replies]) => [id, asList(replies)]);
  return {
    // With no prototype, a task named "constructor" has no replies but its own.
    tasks: Object.setPrototypeOf(Object.fromEntries(byTask), null),
    ...Object.fromEntries(ROLE_LISTS.map((list) => [list, asList(script[list])])),
  };
}
