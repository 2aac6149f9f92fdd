import { realpathSync, statSync } from "node:fs";
import type { Plugin } from "@wavework/sdk";
import { type LoadOptions, loadProgram } from "../compile/load-program.ts";
import { Halted } from "../control/control.ts";
import { createSlots, type Slots } from "../control/slots.ts";
import { refuse } from "../diagnostics/diagnostic.ts";
import { afterWriterIn, type IsWriter } from "../graph/after-writer.ts";
import type { Program } from "../graph/program.ts";
import type { Graph } from "../graph/task.ts";
import { ownFolder } from "../journal/store.ts";
import { createRoutes } from "../model/routes.ts";
import { createScript, type Script } from "../model/scripted.ts";
import { reviewerTiers } from "../review/pick-reviewer.ts";
import { createRedactor, type Redactor } from "../secrets/redactor.ts";
import { NO_WRITER_FOR_BRANCH } from "../spec/branch-name.ts";
import type { Replies } from "../spec/replies.ts";
import type { Env } from "../spec/secrets.ts";
import type { Host } from "../task/run.ts";
import { unreadableRules } from "./check-paths.ts";
import { unableToSearch } from "./check-search.ts";
import { createToolResolver } from "./equipment.ts";
import { format1Redaction } from "./format-1.ts";
import { type Needs, needsOf, programsIn } from "./needs.ts";
import { setUpNotices } from "./notices.ts";
import {
  includesWriter,
  misplacedWriters,
  refuseAny,
  unreadyTiers,
  unsandboxedInLoops,
  unsetVariables,
} from "./preflight.ts";
import { secretsOf } from "./spec-secrets.ts";

export interface EngineOptions extends LoadOptions {
  /** The workspace's real path. */
  root: string;
  replies?: Replies;
  /** `false` is `--no-sandbox`. */
  sandbox?: boolean;
  /** Aborting it ends the wait for MCP servers, and throws `Halted`. */
  signal?: AbortSignal;
  /** An earlier session had a writer, whatever the spec says now. */
  hadWriter?: boolean;
  /** For an evaluation: each run gets checkouts and the sandbox, even with no writer. */
  hasOwnTree?: boolean;
  /** Another engine of the same process, whose limits on calls at once and whose secrets hold for this one too. */
  sibling?: Pick<Engine, "routes" | "slots" | "redactor">;
}

/** A program made ready to run, once or for each row of a batch. */
export interface Engine extends Host {
  program: Program;
  env: Env;
  redactor: Redactor;
  slots: Slots;
  script?: Script;
  reviewsAlways: boolean;
  isWriter: IsWriter;
  /** What the user is told at the start. */
  notices: string[];
  /** Those of nested specs too. */
  plugins: Plugin[];
  /** Loads a spec that a plugin names only while it runs. */
  adopt(file: string, parent: Program): Promise<Program>;
  close(): Promise<unknown>;
}

export function realWorkspace(path = "."): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) refuse(`the workspace ${path} is not a folder`);
  return realpathSync(path);
}

/** Makes every check that needs keys, servers or the sandbox, and throws a `Refusal` before anything is spent. */
export async function openEngine(program: Program, options: EngineOptions): Promise<Engine> {
  const { env, replies, isTrial } = options;
  const routes = options.sibling?.routes ?? createRoutes(env, replies !== undefined);
  const toolResolver = createToolResolver({ cwd: options.root, env });
  const redactor = options.sibling?.redactor ?? createRedactor(env, []);

  const tierFaults = async (each: Program, tiers: Iterable<string>) =>
    replies ? [] : unreadyTiers(each, tiers, routes, { env, costCap: program.limits.cost_usd !== undefined });

  /** Refuses what these specs lack, and makes their secrets known. Returns whether they have a writer. */
  async function prepare(all: Needs[]): Promise<boolean> {
    const faults = await Promise.all(all.map((needs) => tierFaults(needs.program, needs.tiers)));
    refuseAny([...all.flatMap((needs) => unsetVariables(needs, env)), ...faults.flat()]);
    refuseAny((await Promise.all(all.map((needs) => unableToSearch(needs, routes)))).flat());
    redactor.add(secretsOf(all, env, routes));
    const writers = await Promise.all(all.map((needs) => includesWriter(needs, toolResolver)));
    refuseAny(
      all.flatMap(({ program: each }) => [
        ...misplacedWriters(each, toolResolver.isWriter),
        ...unsandboxedInLoops(each),
      ]),
    );
    return writers.includes(true);
  }

  options.signal?.addEventListener("abort", toolResolver.close);
  try {
    if (program.reuse) ownFolder(options.root, "reuse");
    const all = programsIn(program).map(needsOf);
    refuseAny(await unreadableRules(program, { root: options.root, sources: [], env }));
    const hasWriter = (await prepare(all)) || Boolean(options.hadWriter);
    if (program.branch && !hasWriter) refuse(NO_WRITER_FOR_BRANCH);
    const reviewsAlways = all.some((needs) => needs.program.review === "always");
    if (hasWriter || reviewsAlways) refuseAny(await tierFaults(program, reviewerTiers(program)));
    const hasTree = hasWriter || Boolean(options.hasOwnTree);
    const confined = hasTree && options.sandbox !== false;
    const missing = confined
      ? await missingSandbox(all, env, hasWriter ? "this spec has a writer" : "an evaluation changes nothing")
      : undefined;
    if (missing) toolResolver.withholdCommands();

    const orders = new WeakMap<Graph, ReturnType<typeof afterWriterIn>>();
    const followsWriterInGraph: Host["followsWriterInGraph"] = (each, graph, task, step) => {
      const order = orders.get(graph) ?? afterWriterIn(each, graph, toolResolver.isWriter);
      orders.set(graph, order);
      return order(task, step);
    };

    const adopted = new Map<string, Promise<Program>>();
    const load = async (file: string, parent: Program) => {
      const nested = await loadProgram(file, { ...options, parent });
      if ((await prepare(programsIn(nested).map(needsOf))) && !hasWriter) {
        refuse(`the spec "${nested.name}" has a writer, so the subagent type that runs it must say \`writes: true\``);
      }
      return nested;
    };
    return {
      program,
      env,
      redactor,
      redactAsFormat1: format1Redaction(all, env, redactor),
      routes,
      slots: options.sibling?.slots ?? createSlots(program.limits.concurrency),
      script: replies && createScript(replies),
      equip: toolResolver.equip,
      hasWriter,
      isTrial,
      followsWriterInGraph,
      isWriter: toolResolver.isWriter,
      sandbox: confined && !missing ? program.sandbox : undefined,
      noCommands: missing && `no command may run: ${missing}`,
      reviewsAlways,
      notices: [
        ...program.notices,
        ...setUpNotices(program, programsIn(program).slice(1), confined && !missing, { followsWriterInGraph, isTrial }),
        ...(missing && hasWriter ? [`subagents go without the shell tool: ${missing}`] : []),
        ...(hasWriter && !confined ? ["--no-sandbox: commands that a model wrote run with all your rights"] : []),
      ],
      plugins: [...new Set(all.flatMap((needs) => needs.program.registry.plugins))],
      adopt(file, parent) {
        const nested = adopted.get(file) ?? load(file, parent);
        adopted.set(file, nested);
        return nested;
      },
      close: toolResolver.close,
    };
  } catch (error) {
    await toolResolver.close();
    throw options.signal?.aborted ? new Halted("interrupted", "interrupted before the run began") : error;
  } finally {
    options.signal?.removeEventListener("abort", toolResolver.close);
  }
}

/** Why there is no sandbox, if there is none. A spec that has commands of its own is then refused. */
async function missingSandbox(all: Needs[], env: Env, why: string): Promise<string | undefined> {
  const probe = await (await import("../sandbox/sandbox.ts")).probeSandbox(env);
  if (probe.works) return undefined;
  if (all.some(({ sandboxedCommands }) => sandboxedCommands)) {
    refuse(
      `${why}, so its commands must run in a sandbox, but ${probe.reason}`,
      `${probe.fix}; or, on a machine that you can throw away, pass --no-sandbox`,
    );
  }
  return `there is no working sandbox (${probe.reason}; ${probe.fix})`;
}
