import type { Json, PlannedTask } from "@wavework/sdk";
import { compilePlan } from "../compile/compile-plan.ts";
import { matchSpecialist } from "../compile/match-specialist.ts";
import { Failure } from "../control/control.ts";
import { inOneLine } from "../diagnostics/diagnostic.ts";
import { rungsOf } from "../graph/ladder.ts";
import type { Specialist } from "../graph/task.ts";
import { specialistUses, toolUses } from "../graph/traits.ts";
import { changesOf } from "../journal/changes.ts";
import type { Decision } from "../journal/events.ts";
import { background } from "../task/brief.ts";
import { consult } from "../task/consult.ts";
import { type Flow, unreplacedFailures } from "../task/flow.ts";
import { finalChecksNote, sandboxNote } from "../task/setting-notes.ts";
import { firstFew, gist, quote, sections } from "../text/quote.ts";
import { looseObjectOf, objectOf, TEXT, TEXTS } from "../verify/answer-schemas.ts";
import { quoteFileMap } from "./file-map.ts";
import {
  CANNOT_ASK,
  MAY_ASK,
  PLAN_FOLLOW_UP,
  PLAN_FOR_TOOLS,
  PLAN_INSTRUCTIONS,
  REPLACE_FAILED,
  REPLAN,
} from "./plan-prompt.ts";
import { failureLines, instructionsFor, isIrreplaceable, listed, taskLine } from "./standing.ts";
import { quoteFinalReports } from "./synthesis.ts";

const TASK = { id: TEXT, specialist: TEXT, prompt: TEXT, needs: TEXTS, done_when: TEXT, replaces: TEXTS };
const SHAPE = {
  name: "plan",
  schema: objectOf({ tasks: { type: "array", items: objectOf(TASK) } }),
  accepts: looseObjectOf({
    tasks: { type: "array", items: looseObjectOf(TASK, { needs: [], done_when: "", replaces: [] }) },
  }),
};

/** Why there is to be another plan: the supervisor's own decision, or the user's follow-up at this position. */
type Occasion = { decision?: Decision; followUp?: number };

/**
 * Has the supervisor plan, and returns every planned task that then stands.
 * Throws a `Failure` if no plan passes the gate.
 */
export async function makePlan(flow: Flow, standing: PlannedTask[], occasion: Occasion = {}): Promise<PlannedTask[]> {
  const { supervisor, limits, registry } = flow.program;
  const { decision, followUp } = occasion;
  const team = (supervisor?.specialists ?? []).map((specialist) => introduce(flow, specialist)).join("\n");
  const ran = standing.filter(({ id }) => (flow.settled.get(id)?.status ?? "skipped") !== "skipped");
  const hasTools = supervisor?.specialists.some(
    ({ tools, type }) => tools.length || registry.subagents.get(type)?.writes,
  );
  const hasShell = supervisor?.specialists.some(({ tools }) =>
    tools.some((tool) => toolUses(registry, tool, "commands")),
  );
  let fresh: PlannedTask[] = [];
  const vet = (answer: Json) => {
    fresh = (answer as unknown as { tasks: PlannedTask[] }).tasks.map((task) => tidy(flow, task));
    if (!fresh.length && followUp === undefined) return ["the plan has no tasks"];
    return gate(flow, ran, fresh);
  };
  try {
    await consult(flow, {
      role: "plan",
      about: decision?.after ?? (followUp === undefined ? "" : `follow-up ${followUp}`),
      instructions: instructionsFor(
        flow,
        PLAN_INSTRUCTIONS,
        supervisor?.specialists.some((each) => specialistUses(registry, each, "questions")) ? MAY_ASK : CANNOT_ASK,
        hasTools && PLAN_FOR_TOOLS,
        await flow.run.rulesFor(flow),
        finalChecksNote(flow),
        hasShell && !flow.run.host.noCommands && sandboxNote(flow),
        quote("team", team),
        `A plan has at most ${limits.plan_size} tasks.`,
      ),
      prompt: sections(background(flow), await quoteFileMap(flow), whatToPlan(flow, occasion)),
      shape: { ...SHAPE, vet },
    });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new Failure(
      `${error.kind === "unusable" ? "PlanInvalid: the supervisor made no valid plan" : "planning failed"}: ${error.message}`,
    );
  }
  return [...ran, ...fresh];
}

function introduce(
  { program, run }: Flow,
  { name, description, instructions, tier, ladder, tools }: Specialist,
): string {
  const own = gist(instructions.filter((part) => typeof part === "string").join("…"), 240);
  const servers = Object.keys(program.mcp);
  const usable = tools
    .filter((tool) => !(run.host.noCommands && toolUses(program.registry, tool, "commands")))
    .flatMap((tool) => (tool === "*" ? servers.map((server) => `those of the MCP server ${server}`) : tool));
  return `${name} (tier: ${rungsOf({ tier, ladder }).join(", then ")}; tools: ${usable.join(", ") || "none"}): ${gist(description, 500)}${own && ` Its instructions begin: ${own}`}`;
}

function whatToPlan(flow: Flow, { decision, followUp }: Occasion): string {
  if (decision) return sections(progress(flow), quote("why_you_chose_to_replan", decision.reason), REPLAN);
  if (followUp === undefined) return "Plan the work.";
  const { state } = flow.run.journal;
  const { lastAnswer } = state.followUps[followUp] ?? {};
  const { files } = changesOf(state);
  return sections(
    progress(flow),
    quoteFinalReports(flow),
    files.length > 0 && quote("files_changed", firstFew(files, 100)),
    lastAnswer && quote("your_last_answer", lastAnswer),
    PLAN_FOLLOW_UP,
    unreplacedFailures(flow).length > 0 && REPLACE_FAILED,
  );
}

function progress(flow: Flow): string {
  const tasks = [...flow.graph.tasks.values()];
  const statusOf = (id: string) => flow.settled.get(id)?.status ?? "skipped";
  const unrun = tasks.filter(({ id }) => statusOf(id) === "skipped");
  return sections(
    listed(
      "done",
      tasks.filter(({ id }) => statusOf(id) === "done").map((task) => taskLine(task, 120)),
    ),
    listed("failed", failureLines(flow)),
    listed(
      "fixed_by_the_user_and_still_to_run",
      unrun.filter(({ planned }) => !planned).map((task) => taskLine(task, 200)),
    ),
    listed(
      "planned_but_not_run",
      unrun.filter(({ planned }) => planned).map((task) => taskLine(task, 1000)),
    ),
  );
}

/** Only a failed task can be replaced, and its replacement takes over from any earlier one that failed too. */
function tidy(flow: Flow, { id, specialist, prompt, needs, done_when, replaces }: PlannedTask): PlannedTask {
  const failed = unreplacedFailures(flow);
  const replaced = new Set(replaces.filter((other) => failed.includes(other)));
  for (const other of replaced)
    if (failed.includes(flow.replacements.get(other) ?? "")) replaced.add(flow.replacements.get(other) ?? "");
  const name = matchSpecialist(specialist, flow.program.supervisor?.specialists ?? [])?.name ?? specialist;
  return { id, specialist: name, prompt, needs: [...new Set(needs)], done_when, replaces: [...replaced] };
}

/** Everything that is wrong with a plan. */
function gate(flow: Flow, ran: PlannedTask[], fresh: PlannedTask[]): string[] {
  const { program, graph, run, prefix } = flow;
  const { plan_size } = program.limits;
  const problems = compilePlan(program, [...ran, ...fresh]).diagnostics.map(inOneLine);
  if (fresh.length > plan_size)
    problems.unshift(`the plan has ${fresh.length} tasks, and may have at most ${plan_size}`);

  const replaced = new Set(fresh.flatMap(({ replaces }) => replaces));
  const stillFailed = unreplacedFailures(flow).filter(
    (id) => !replaced.has(id) && !replaced.has(flow.replacements.get(id) ?? ""),
  );
  for (const { id, needs, replaces } of fresh) {
    if (run.journal.state.tasks.get(prefix + id)?.by === "review") problems.push(`the id "${id}" is taken`);
    for (const other of needs.filter((need) => stillFailed.includes(need))) {
      problems.push(`the task "${id}" needs "${other}", which failed and which no task replaces`);
    }
    for (const other of replaces) {
      const task = graph.tasks.get(other);
      if (task && isIrreplaceable(flow, task))
        problems.push(`the task "${id}" replaces "${other}", which nothing can replace`);
    }
  }
  return problems;
}
