import type {
  Ask,
  ExecOptions,
  ExecResult,
  Json,
  Question,
  StepRef,
  SubagentContext,
  SubagentType,
  Tool,
  Workspace,
} from "@wavework/sdk";
import { converse } from "../agent/converse.ts";
import { GIVE_UP, giveUp, type ToolSet } from "../agent/tool-calls.ts";
import { Failure, Halted } from "../control/control.ts";
import type { Deadline } from "../control/deadline.ts";
import { asText } from "../graph/render.ts";
import type { Step } from "../graph/task.ts";
import { attemptAt, labelOf } from "../journal/attempts.ts";
import { digest } from "../journal/digest.ts";
import type { Attempt } from "../journal/state.ts";
import { redactForModel } from "../model/redact-for-model.ts";
import { chargeOutside } from "../model/send.ts";
import { gist, sections } from "../text/quote.ts";
import { openAccess } from "./access.ts";
import { askPerson } from "./approval.ts";
import type { Rendered } from "./basis.ts";
import { asShownTo, briefFor } from "./brief.ts";
import { type Equipment, settledFor, type Unit } from "./flow.ts";
import { reportsOf } from "./reports.ts";
import { isSavedAnswer, saveNote } from "./save.ts";
import type { Turn } from "./turn.ts";

/** One step of one unit, and who is to do it. */
export interface Assignment {
  unit: Unit;
  step: Step;
  place: StepRef;
  rendered: Rendered;
  type: SubagentType<Json>;
  equipment: Equipment;
  turn: Turn;
  /** An earlier process began the attempt. */
  resumed?: boolean;
}

/** One attempt's dealings with the run. */
export interface Session {
  context: SubagentContext;
  /** Set if anything that it asked for was halted. */
  halted?: Halted;
  /** The model's latest answer. */
  answer?: Json;
  /** One of its own commands printed something that is not UTF-8. */
  gotBytes?: boolean;
  /** The digest of the diff that it read. */
  diff?: string;
  beforeWrite(): Promise<void>;
  changed(): Promise<string[] | undefined>;
  /** Refuses whatever the subagent still asks for, and waits for what it has under way. */
  close(): Promise<unknown> | undefined;
}

/** A reviewer may make `limits.turns` more calls for each this many characters of diff. */
const DIFF_CHARS_A_ROUND = 50_000;

export function openSession(
  { unit, step, place, rendered, type, equipment, turn, resumed }: Assignment,
  deadline: Deadline,
): Session {
  const { flow, task } = unit.job;
  const { run, program } = flow;
  const { signal } = deadline;
  const attempt = attemptAt(run.journal.state, place) as Attempt;
  const brief = briefFor(unit, step, place, rendered.prompt, equipment.tools.size > 0);
  const briefText = asShownTo(flow, step, brief.text);
  const saving = isSavedAnswer(unit, step) && saveNote(task);
  const instructions = asShownTo(flow, step, sections(type.instructions, rendered.instructions, saving));
  // An attempt that had failed is taken up again with a whole new allowance.
  const replayed = attempt.reopened ? [...attempt.asks.values()].flat().length : 0;
  const turns = { left: program.limits.turns + replayed, limit: program.limits.turns };
  const unwatched = Boolean(resumed && (attempt.wrote || type.writes));
  const access = openAccess(run, { place, attempt, writer: equipment.writer, unwatched, signal });
  const uses = new Map<string, number>();
  const underWay = new Set<Promise<unknown>>();
  let suspensions = 0;
  let closed = false;

  /** The same request gets the same name in a resumed run, whatever order parallel ones come in. */
  function nameFor(request: string): string {
    const count = uses.get(request) ?? 0;
    uses.set(request, count + 1);
    return `${request}${count}`;
  }

  async function guarded<T>(work: () => Promise<T>): Promise<T> {
    if (closed) throw new Failure("the attempt is over");
    signal.throwIfAborted();
    const working = work();
    underWay.add(working);
    try {
      return await working;
    } catch (error) {
      if (error instanceof Halted) session.halted = error;
      throw error;
    } finally {
      underWay.delete(working);
    }
  }

  function toolSetFor(names: string[] | undefined): ToolSet | undefined {
    if (!(names?.length ?? equipment.tools.size)) return undefined;
    const tools = new Map(names?.map((name) => [name, toolNamed(name)]) ?? equipment.tools);
    if (brief.cut) tools.set("read_report", toolNamed("read_report"));
    tools.set(GIVE_UP, giveUp);
    const context = { workspace, exec: access.exec, signal, report };
    return { tools, place, context, beforeWrite: access.beforeWrite, takeSeen: access.takeSeen };
  }

  /** `label` is a dependency's id, or `ID[2]` for one of its items. */
  function report(label: string): string | undefined {
    const id = label.replace(/\[\d+\]$/, "");
    const settled = task.dependencies.includes(id) ? settledFor(flow, id, task.id) : undefined;
    if (!settled) return undefined;
    const text =
      id === label
        ? asText(settled.output)
        : reportsOf(flow, id, task.id)
            .find((each) => each.id === label)
            ?.text();
    return text && redactForModel(run, text);
  }

  function toolNamed(name: string): Tool {
    const other = name === GIVE_UP ? giveUp : program.registry.tools.get(name);
    const tool = equipment.tools.get(name) ?? (other?.readOnly ? other : undefined);
    if (tool) return tool;
    throw new Error(
      other
        ? `"${name}" writes, so it must be among the type's or the specialist's tools`
        : `there is no tool "${name}"`,
    );
  }

  async function ask(question?: Question): Promise<Json> {
    const { prompt = briefText, schema = step.schema, tools } = question ?? {};
    // Limits shape the brief, and an edited limit must not lose the turns that were paid for.
    const request = question ? run.journal.digest({ ...question, prompt: prompt.replace(briefText, "") }) : "";
    const name = typeof schema?.title === "string" && /^[\w-]{1,64}$/.test(schema.title) ? schema.title : "answer";
    const conversation = nameFor(request);
    const ownInstructions = question?.instructions === instructions ? undefined : question?.instructions;
    if ((prompt !== briefText || ownInstructions !== undefined) && !attempt.questions?.has(conversation)) {
      const asked = { ask: conversation, prompt, instructions: ownInstructions };
      run.journal.emit({ type: "asked", ...place, ...asked }, [briefText, ...rendered.promptParts]);
    }
    session.answer = await converse(run, {
      caller: place,
      ask: conversation,
      asks: attempt.asks,
      route: await run.routes.to(program, step.tier),
      deadline,
      instructions: question?.instructions ?? instructions,
      prompt,
      shape: schema ? { name, schema } : undefined,
      toolSet: toolSetFor(tools),
      turns,
    });
    return session.answer;
  }

  async function exec(command: string | string[], options: ExecOptions): Promise<ExecResult> {
    const key = nameFor(run.journal.digest([command, options.stdin]));
    const result = await access.execOnce(key, command, options);
    if (result.notText) session.gotBytes = true;
    return result;
  }

  /** The nested tasks need the slots, and may need a review that this attempt would hold up. */
  function outOfTurn<T>(work: () => Promise<T>): Promise<T> {
    turn.leave();
    return deadline.queued(work().finally(turn.take));
  }

  const workspace: Workspace = {
    ...access.workspace,
    async diff() {
      const changes = await access.workspace.diff();
      const chars = session.diff ? 0 : changes.reduce((sum, { patch }) => sum + patch.length, 0);
      turns.left += turns.limit * Math.floor(chars / DIFF_CHARS_A_ROUND);
      session.diff = digest(changes);
      return changes;
    },
  };

  const session: Session = {
    context: {
      task: {
        id: labelOf(place),
        prompt: briefText,
        instructions,
        tools: [...equipment.tools.keys()],
        schema: step.schema,
      },
      workspace,
      signal,
      ask: ((question?: Question) => guarded(() => ask(question))) as Ask,
      exec: (command, options = {}) => guarded(() => exec(command, options)),
      progress(text) {
        if (!closed && !signal.aborted) run.journal.emit({ type: "progress", ...place, text: gist(String(text), 200) });
      },
      spent({ cost_usd }) {
        if (!(Number.isFinite(cost_usd) && cost_usd >= 0)) throw new Error("spent takes a cost_usd of 0 or more");
        if (closed || cost_usd === 0) return;
        run.journal.emit({ type: "spent", ...place, cost_usd });
        if (run.account) void chargeOutside(run, run.account, cost_usd);
      },
      suspend: (text) =>
        guarded(() => deadline.queued(askPerson(run, place, attempt, { text, position: suspensions++ }))),
      runSpec: (path, inputs = {}) => guarded(() => outOfTurn(() => run.runSpec(unit, path, inputs))),
    },
    beforeWrite: access.beforeWrite,
    changed: access.changed,
    close() {
      closed = true;
      // A nested spec and a command always end once they are told to; a plugin's tool or provider may not.
      if (signal.aborted && !type.waits) return access.commandsGone();
      return underWay.size ? Promise.allSettled(underWay) : undefined;
    },
  };
  return session;
}
