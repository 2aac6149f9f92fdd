// The context that a subagent type's `run` is given.

import type {
  Ask,
  ExecOptions,
  ExecResult,
  Json,
  OpenQuestion,
  Outcome,
  Question,
  SubagentContext,
  Suspend,
  Workspace,
} from "@wavework/sdk";
import { startProgram } from "@wavework/sdk";
import type { ToolSet } from "../agent/tool-calls.ts";
import { Failure, Halted } from "../control/control.ts";
import type { Deadline } from "../control/deadline.ts";
import { bugReport } from "../control/reason.ts";
import { labelOf } from "../journal/attempts.ts";
import { chargeOutside } from "../model/budget.ts";
import type { Launcher } from "../registry/mcp-connection.ts";
import { gist } from "../text/quote.ts";
import { openAccess } from "./access.ts";
import { openAsking } from "./asking.ts";
import type { Assignment } from "./assignment.ts";
import { createReplayKeys } from "./replay-keys.ts";
import { wholeReport } from "./reports.ts";
import { diffSeenIn } from "./site.ts";
import type { AskPerson } from "./suspend.ts";
import { openSuspend } from "./suspend.ts";

/** What the engine saw a subagent do with its context, whatever the subagent returns. */
export interface Observed {
  /** Set if anything that it asked for was halted. */
  halted?: Halted;
  /** The model's latest answer. */
  answer?: Json;
  /** One of its own commands printed something that is not UTF-8. */
  gotBytes?: boolean;
  /** The version of the changes that it read. */
  diff?: string;
  /** The version of each spec that it ran. */
  nestedVersions: string[];
}

export interface OpenContext {
  context: SubagentContext;
  observed: Observed;
  /** Refuses whatever the subagent still asks for, and waits for what it has under way. */
  close(): Promise<unknown> | undefined;
}

export function openContext(assignment: Assignment, deadline: Deadline): OpenContext {
  const { unit, step, place, type, equipment, site } = assignment;
  const { flow } = unit.job;
  const { run } = flow;
  const { signal } = deadline;
  const access = openAccess(assignment, deadline);
  /** A program that is started for the attempt sees its checkout in the workspace's place. */
  const launch: Launcher = async (argv) =>
    site && equipment.writer ? (await site.checkout()).forProgram(argv, signal) : { argv, cwd: access.workspace.root };
  const ownServers = equipment.withOwnServers?.(launch);
  const asking = openAsking(assignment, ownServers?.tools ?? equipment.tools, access, deadline);
  const observed: Observed = { nestedVersions: [] };
  const replayKey = createReplayKeys();
  const underWay = new Set<Promise<unknown>>();
  let askPerson: AskPerson | undefined;
  let isClosed = false;

  /** Every call into the engine goes through here, so that a subagent can neither outlive its attempt nor hide a halt. */
  async function tracked<T>(work: () => Promise<T>): Promise<T> {
    if (isClosed) throw new Failure("the attempt is over");
    signal.throwIfAborted();
    const working = work();
    underWay.add(working);
    try {
      return await working;
    } catch (error) {
      if (error instanceof Halted) observed.halted = error;
      // The engine raises no such error on purpose, so whoever is at fault, the stack is needed.
      const isBug = error instanceof TypeError || error instanceof ReferenceError;
      throw isBug ? new Failure(bugReport(error), { final: true }) : error;
    } finally {
      underWay.delete(working);
    }
  }

  const workspace: Workspace = {
    async diff() {
      if (equipment.writer) await access.save();
      const { changes, version } = await diffSeenIn(flow, unit.checkout);
      if (!observed.diff) asking.allowTurnsFor(changes);
      observed.diff = version;
      return changes;
    },
    ...access.workspace,
    write: (path, content) => tracked(() => access.workspace.write(path, content)),
    update: (path, change) => tracked(() => access.workspace.update(path, change)),
  };

  const suspendAs = (key?: string) =>
    ((question: string | OpenQuestion) => {
      askPerson ??= openSuspend(assignment, access, deadline);
      return tracked(() => (askPerson as AskPerson)(question, key));
    }) as Suspend;

  const contextFor: ToolSet["contextFor"] = (call) => ({
    workspace,
    signal,
    exec: (command, options) => tracked(() => access.exec(command, options)),
    report: (label) => wholeReport(unit.job, label),
    suspend: suspendAs(call),
  });

  async function ask(question?: Question): Promise<Json> {
    observed.answer = await asking.ask(question, contextFor);
    return observed.answer;
  }

  async function exec(command: string | string[], options: ExecOptions): Promise<ExecResult> {
    const result = await access.execOnce(replayKey(run.journal.digest([command, options.stdin])), command, options);
    if (result.notText) observed.gotBytes = true;
    return result;
  }

  async function runSpec(path: string, inputs: Record<string, Json>): Promise<Outcome> {
    const index = observed.nestedVersions.push("") - 1;
    const { outcome, version } = await access.aroundSpec(() => run.runSpec({ unit, step, index, path, inputs }));
    observed.nestedVersions[index] = version;
    return outcome;
  }

  async function start(command: string, args: string[], env?: Record<string, string>) {
    const { argv, cwd } = await launch([command, ...args]);
    return { ...(await startProgram(argv[0] as string, argv.slice(1), { cwd, env, inherit: run.env })), cwd };
  }

  function spent({ cost_usd }: { cost_usd: number }): void {
    if (!(Number.isFinite(cost_usd) && cost_usd >= 0)) throw new Error("spent takes a cost_usd of 0 or more");
    if (isClosed || cost_usd === 0) return;
    run.journal.emit({ type: "spent", ...place, cost_usd });
    if (run.account) void chargeOutside(run, run.account, cost_usd);
  }

  function progress(text: string): void {
    if (!isClosed && !signal.aborted) run.journal.emit({ type: "progress", ...place, text: gist(String(text), 200) });
  }

  return {
    observed,
    context: {
      task: {
        id: labelOf(place),
        prompt: asking.brief,
        instructions: asking.instructions,
        tools: [...equipment.tools.keys()],
        schema: step.schema,
      },
      workspace,
      signal,
      progress,
      spent,
      ask: ((question?: Question) => tracked(() => ask(question))) as Ask,
      exec: (command, options = {}) => tracked(() => exec(command, options)),
      startProgram: (command, args, { env } = {}) => tracked(() => start(command, args, env)),
      suspend: suspendAs(),
      runSpec: (path, inputs = {}) => tracked(() => runSpec(path, inputs)),
    },
    close() {
      isClosed = true;
      // A nested spec and a command always end once they are told to; a plugin's tool or provider may not.
      const isLeftBehind = signal.aborted && !type.waits;
      const ending = isLeftBehind ? access.commandsGone() : underWay.size ? Promise.allSettled(underWay) : undefined;
      return ownServers ? Promise.resolve(ending).then(ownServers.close) : ending;
    },
  };
}
