// A subagent's way to its model: `ask` in its context.

import type { FileChange, Json, Question, Tool } from "@wavework/sdk";
import { type Conversation, converse } from "../agent/converse.ts";
import type { ToolSet } from "../agent/tool-calls.ts";
import type { Deadline } from "../control/deadline.ts";
import { throwAsFailure } from "../control/reason.ts";
import type { Attachment } from "../journal/attachment.ts";
import { turnsIn } from "../journal/attempts.ts";
import { GIVE_UP, giveUp } from "../registry/give-up.ts";
import { READ_REPORT } from "../spec/defaults.ts";
import { sections } from "../text/quote.ts";
import type { Access } from "./access.ts";
import type { Assignment } from "./assignment.ts";
import { asShownTo, briefFor, instructionsOf } from "./brief.ts";
import { sharedTextOf } from "./cache-marks.ts";
import { attemptsAt, conversationSoFar, openingNoteOf } from "./conversation.ts";
import { createReplayKeys } from "./replay-keys.ts";
import { tierAfter } from "./rung.ts";
import { isSavedAsData } from "./save.ts";

/** Each stretch of this many characters of the diff grants its reader another `limits.turns` model calls. */
const DIFF_CHARS_PER_ALLOWANCE = 50_000;

export interface Asking {
  /** What the model is given, unless a question says otherwise. */
  brief: string;
  instructions: string;
  ask(question: Question | undefined, contextFor: ToolSet["contextFor"]): Promise<Json>;
  allowTurnsFor(diff: FileChange[]): void;
}

export function openAsking(
  assignment: Assignment,
  ownTools: Map<string, Tool>,
  access: Access,
  deadline: Deadline,
): Asking {
  const { unit, step, place, rendered, attempt } = assignment;
  const { flow } = unit.job;
  const { run, program } = flow;
  const written = briefFor(assignment);
  const briefWith = (note?: string) => asShownTo(flow, step, sections(written.text, note));
  const brief = briefWith((attempt.feedback ?? run.journal.state.usersWords[0]) && openingNoteOf(assignment));
  const instructions = asShownTo(flow, step, instructionsOf(assignment));
  // An attempt that had failed is taken up again with a whole new allowance.
  const replayed = attempt.reopened ? attempt.turns.length : 0;
  const turns = { left: program.limits.turns + replayed, limit: program.limits.turns };
  const tier = step.ladder ? tierAfter(step, attemptsAt(assignment).slice(0, -1)) : step.tier;
  const replayKey = createReplayKeys();

  const openStore = async () => (await import("./attachments.ts")).storeOf(run);

  function toolNamed(name: string): Tool {
    const registered = name === GIVE_UP ? giveUp : program.registry.tools.get(name);
    const tool = ownTools.get(name) ?? (registered?.readOnly ? registered : undefined);
    if (tool) return tool;
    if (registered) throw new Error(`"${name}" writes, so it must be among the type's or the specialist's tools`);
    throw new Error(`there is no tool "${name}"`);
  }

  function toolSetFor(names: string[] | undefined, contextFor: ToolSet["contextFor"]): ToolSet | undefined {
    if (!(names?.length ?? ownTools.size)) return undefined;
    const tools = new Map(names?.map((name) => [name, toolNamed(name)]) ?? ownTools);
    if (written.cut) tools.set(READ_REPORT, toolNamed(READ_REPORT));
    tools.set(GIVE_UP, giveUp);
    const afterWrite = async (name: string) => {
      if (!tools.get(name)?.writesThroughContext) await access.save();
    };
    const searching = [...tools].filter(([, tool]) => tool.providerSearch);
    for (const [name] of searching) tools.delete(name);
    const webSearch = searching.length ? { maxSearches: program.limits.searches } : undefined;
    return { tools, webSearch, place, contextFor, afterWrite, openStore, takeSeen: access.takeSeen };
  }

  /** The journal holds the brief's parts already. A question of the type's own is stored so that views can show it. */
  function journalQuestion(conversation: string, prompt: string, question?: Question): void {
    const ownInstructions = question?.instructions === instructions ? undefined : question?.instructions;
    const isOwn = prompt !== brief || ownInstructions !== undefined;
    if (!isOwn || attempt.questions?.has(conversation)) return;
    const asked = { ask: conversation, prompt, instructions: ownInstructions };
    run.journal.emit({ type: "asked", ...place, ...asked }, [brief, ...rendered.promptParts]);
  }

  async function attachedParts(files: Attachment[]): Promise<Conversation["attached"]> {
    const store = await openStore();
    const partsOf = (some: Attachment[]) => some.flatMap((file) => store.partsOf(file, { required: true }));
    return { before: partsOf(files.filter(({ leads }) => leads)), after: partsOf(files.filter(({ leads }) => !leads)) };
  }

  async function ask(question: Question | undefined, contextFor: ToolSet["contextFor"]): Promise<Json> {
    const { prompt = brief, schema = step.schema, tools } = question ?? {};
    // The key leaves the brief out: limits shape it, and an edited limit must not lose the turns that were paid for.
    const conversation = replayKey(
      question ? run.journal.digest({ ...question, prompt: prompt.replace(brief, "") }) : "",
    );
    const name = typeof schema?.title === "string" && /^[\w-]{1,64}$/.test(schema.title) ? schema.title : "answer";
    journalQuestion(conversation, prompt, question);
    const toolSet = toolSetFor(tools, contextFor);
    const before = attempt.goesOn && prompt.includes(brief) ? conversationSoFar(assignment, conversation) : undefined;
    const opening = before ? prompt.replace(brief, () => briefWith(before.openingNote)) : prompt;
    const request = { instructions: question?.instructions ?? instructions, prompt: opening };
    return converse(run, {
      instructions: request.instructions,
      prompt: opening,
      attached: attempt.attached && (await attachedParts(attempt.attached)),
      caller: place,
      ask: conversation,
      recorded: turnsIn(attempt, conversation),
      route: await run.host.routes.to(program, tier).catch(throwAsFailure),
      deadline,
      sharedText: () => sharedTextOf(assignment, { brief: written, hasTools: toolSet !== undefined, ...request }),
      shape: schema ? { name, schema } : undefined,
      toolSet,
      isData: () => isSavedAsData(unit, step),
      earlier: before?.parts,
      startedAt: toolSet && (before ?? attempt).startedAt,
      turns,
    });
  }

  return {
    brief,
    instructions,
    ask,
    allowTurnsFor(diff) {
      const chars = diff.reduce((sum, { patch }) => sum + patch.length, 0);
      turns.left += turns.limit * Math.floor(chars / DIFF_CHARS_PER_ALLOWANCE);
    },
  };
}
