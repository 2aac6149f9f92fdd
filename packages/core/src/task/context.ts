// The context that a subagent type's `run` is given.
import type {
  Ask,
  ExecOptions,
  ExecResult,
  Json,
  Outcome,
  Question,
  SubagentContext,
  ToolContext,
  Workspace,
} from "@wavework/sdk";
import { Failure, Halted } from "../control/control.ts";
import type { Deadline } from "../control/deadline.ts";
import { reasonFor } from "../control/reason.ts";
import { labelOf } from "../journal/attempts.ts";
import { digest } from "../journal/digest.ts";
import { chargeOutside } from "../model/budget.ts";
import { gist } from "../text/quote.ts";
import { type Access, openAccess } from "./access.ts";
import { openAsking } from "./asking.ts";
import type { Assignment } from "./assignment.ts";
import { createReplayKeys } from "./replay-keys.ts";
import { wholeReport } from "./reports.ts";

/** What the engine saw a subagent do with its context, whatever the subagent returns. */
export interface Observed {
  /** Set if anything that it asked for was halted. */
  halted?: Halted;
  /** The model's latest answer. */
  answer?: Json;
  /** One of its own commands printed something that is not UTF-8. */
  gotBytes?: boolean;
  /** The hash of the diff that it read. */
  diff?: string;
  /** The version of each spec that it ran. */
  nestedVersions: string[];
}

export interface OpenContext {
  context: SubagentContext;
  observed: Observed;
  access: Access;
  /** Refuses whatever the subagent still asks for, and waits for what it has under way. */
  close(): Promise<unknown> | undefined;
}

export function openContext(assignment: Assignment, deadline: Deadline): OpenContext {
  const { unit, step, place, attempt, type, equipment } = assignment;
  const { flow, added } = unit.job;
  const { run } = flow;
  const { signal } = deadline;
  const access = openAccess(assignment, deadline);
  const asking = openAsking(assignment, access, deadline);
  const observed: Observed = { nestedVersions: [] };
  const replayKey = createReplayKeys();
  const underWay = new Set<Promise<unknown>>();
  const questions: string[] = [];
  let lastQuestion: Promise<unknown> | undefined;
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
      throw error;
    } finally {
      underWay.delete(working);
    }
  }

  const workspace: Workspace = {
    ...access.workspace,
    async diff() {
      const changes = await access.workspace.diff();
      if (!observed.diff) asking.allowTurnsFor(changes);
      observed.diff = digest(changes);
      return changes;
    },
  };

  const toolContext: ToolContext = {
    workspace,
    signal,
    exec: (command, options) => tracked(() => access.exec(command, options)),
    report: (label) => wholeReport(unit.job, label),
  };

  async function ask(question?: Question): Promise<Json> {
    try {
      observed.answer = await asking.ask(question, toolContext);
      return observed.answer;
    } catch (error) {
      // With no question, the plugin has given us nothing that could be of the wrong type.
      const isOurBug = !question && (error instanceof TypeError || error instanceof ReferenceError);
      throw isOurBug ? new Failure(reasonFor(error), { final: true }) : error;
    }
  }

  async function exec(command: string | string[], options: ExecOptions): Promise<ExecResult> {
    const result = await access.execOnce(replayKey(run.journal.digest([command, options.stdin])), command, options);
    if (result.notText) observed.gotBytes = true;
    return result;
  }

  async function askPerson(question: string): Promise<{ approved: boolean }> {
    questions.push(run.redactor.redact(question));
    const answer = async () => ({ approved: await run.person.answer(place, attempt, questions) });
    // A fix is part of the review, so it cannot wait for it.
    if (!run.host.hasWriter || added) return answer();
    return access.stepAside(async () => {
      const release = await run.review.requireApproved(flow);
      release();
      return answer();
    });
  }

  /** The journal holds one open question for an attempt, so questions that are asked together are put in turn. */
  function suspend(question: string): Promise<{ approved: boolean }> {
    const answered = Promise.resolve(lastQuestion).then(() => askPerson(String(question)));
    lastQuestion = answered;
    return deadline.queued(answered);
  }

  async function runSpec(path: string, inputs: Record<string, Json>): Promise<Outcome> {
    const index = observed.nestedVersions.push("") - 1;
    const { outcome, version } = await deadline.queued(
      access.stepAside(() => run.runSpec({ unit, index, path, inputs })),
    );
    observed.nestedVersions[index] = version;
    return outcome;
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
    access,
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
      suspend: (question) => tracked(() => suspend(question)),
      runSpec: (path, inputs = {}) => tracked(() => runSpec(path, inputs)),
    },
    close() {
      isClosed = true;
      // A nested spec and a command always end once they are told to; a plugin's tool or provider may not.
      if (signal.aborted && !type.waits) return access.commandsGone();
      return underWay.size ? Promise.allSettled(underWay) : undefined;
    },
  };
}
