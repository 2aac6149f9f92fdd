import type { ErrorObject } from "ajv";
import { nearest, suggest } from "../diagnostics/nearest.ts";
import { isMap, own } from "./values.ts";

const ON_A_TIER = "set it on a tier: tiers: { balanced: { KEY: … } }";
const ON_A_PROVIDER = "set it on a provider, and name that provider in a tier: providers: { NAME: { KEY: … } }";
const ON_A_SPECIALIST = "set tools and instructions on a specialist, and name it here with specialist: NAME";
const IN_LIMITS = "it belongs under limits: limits: { KEY: … }";
const REPEATING =
  "loop loops while until repeat repeat_until loop_until retry_until do_while iterate iterations rounds " +
  "max_iterations max_iter max_loops max_rounds";
const HOW_TO_REPEAT =
  "to repeat a task until its work is good, give it a check or done_when, and retries: N; " +
  "to have a later task send its work back, give that task redo: ID; " +
  "to run it once for each item of a list, give it for_each";

const STEP = {
  "expect expected":
    "expect belongs at the top level, beside tasks; to have this work verified and retried, write check",
  [REPEATING]: HOW_TO_REPEAT,
  "goto next on_success then": "tasks cannot jump: give the later task needs: ID, or send work back with redo: ID",
  "on_failure on_error on_fail catch": "give a later task needs: ID and if: failure(), or send work back with redo: ID",
  "approval approve requires_approval human_input confirm":
    "an approval is a task of its own: - { needs: ID, specialist: approval, prompt: Go on? }",
  "else otherwise": "write a second task, with the opposite if",
  "agent subagent subagent_type role assignee worker uses type": "specialist",
  "description task instruction instructions message text query user_prompt": "prompt",
  "command cmd script shell bash exec": "run",
  "output_schema output_format output_json response_format json_schema outputs": "schema",
  "params parameters args options config": "with",
  "input inputs": "put {inputs.NAME} or {tasks.ID.output} in the prompt",
  model: "name the model in a tier, tiers: { NAME: MODEL }, and give this task tier: NAME",
  "system system_prompt": ON_A_SPECIALIST,
  tools: `to read files, write specialist: researcher, and to change them, specialist: executor; or ${ON_A_SPECIALIST}`,
  "temperature effort max_output_tokens provider": ON_A_TIER,
};

/** Keys that people bring from other tools, each with our key or with advice, grouped by the title of the map's schema. */
const FOREIGN: Record<string, Record<string, string>> = {
  spec: {
    "steps jobs nodes workflow pipeline stages": "tasks",
    "agents subagents roles team crew": "specialists",
    "vars variables params parameters args input": "inputs",
    "model llm default_model": "name the model in a tier: tiers: { balanced: MODEL }",
    models: "tiers",
    "mcp_servers servers": "mcp",
    "objective mission": "goal",
    "manager orchestrator planner": "supervisor",
    "outputs result": "output",
    prompt: "a prompt belongs to a task: tasks: [{ prompt: … }]",
    "provider temperature effort": ON_A_TIER,
    "base_url api_key": ON_A_PROVIDER,
    "concurrency timeout retries wave_size context_chars turns tokens cost_usd": IN_LIMITS,
    "max_parallel max_concurrency": "write limits: { concurrency: … }",
    budget: "write limits: { cost_usd: … }",
    [REPEATING]: `${HOW_TO_REPEAT}; a goal is worked at until it is met`,
    "after post on_success": "then",
    finally: "give a last task if: always(); the tasks under then run only if all else is done",
    "assert asserts assertions scorers graders": "expect",
    "cases tests test_cases dataset": "keep the cases in a file of their own: wavework eval SPEC --cases FILE",
    tier: "it belongs on a task, beside prompt; the key that names the models is tiers",
    "rules guidelines": "context",
    env: "give it to a task, or to every sandboxed command: sandbox: { env: { NAME: VALUE } }",
    version: "remove it: a spec has no version",
  },
  config: {
    "tasks goal inputs supervisor schedule setup context check branch then review output expect":
      "it belongs in a spec, not in the config",
  },
  step: STEP,
  task: {
    ...STEP,
    "depends_on depends dependencies deps after requires": "needs",
    context: "for other tasks' reports, write needs; the context for the project's rules belongs at the top level",
    "name key": "id",
    steps: "chain",
    "when condition": "if",
    "expected_output success_criteria acceptance_criteria criteria": "done_when",
    "for each map items matrix with_items": "for_each",
    "output output_file": "save",
    "verify validate assert guardrail": "check",
    "continue_on_error ignore_errors ignore_failure optional": "allow_failure",
    "branch setup": "it belongs at the top level, beside tasks",
    "retry max_retries attempts": "retries",
    "timeout_minutes timeout_seconds timeout_ms": "write timeout: 90s or timeout: 10m",
    "parallel async_execution": "remove it: tasks that don't depend on one another run together",
  },
  specialist: {
    "prompt system system_prompt backstory persona": "instructions",
    "role goal": "description",
    "model llm": "name the model in a tier, tiers: { NAME: MODEL }, and give this specialist tier: NAME",
    allowed_tools: "tools",
    name: "remove it: a specialist's name is its key",
    "temperature effort max_output_tokens provider": ON_A_TIER,
  },
  supervisor: {
    "model llm": "name the model in a tier, tiers: { NAME: MODEL }, and give the supervisor tier: NAME",
    "prompt system_prompt": "instructions",
    "agents workers": "specialists",
  },
  input: { required: "remove it: an input is required unless it has a default" },
  provider: {
    "url api_base endpoint host": "base_url",
    "key token api_key_env": "write api_key: { env: NAME }",
    "model models": "name the model in a tier: tiers: { balanced: { model: MODEL, provider: NAME } }",
  },
  tier: {
    "max_tokens max_completion_tokens": "max_output_tokens",
    reasoning_effort: "effort",
    "base_url api_key": ON_A_PROVIDER,
  },
  limits: {
    "max_parallel max_concurrency parallelism": "concurrency",
    "max_turns max_iterations max_steps": "turns",
    "budget max_cost cost": "cost_usd",
    max_tokens: "tokens",
    max_retries: "retries",
  },
  "MCP server": { "type transport": "remove it: command means standard input and output, and url means HTTP" },
  reply: {
    content: "text",
    tool_calls: "tools",
    "tasks verdicts approved findings next goal_met": "a structured reply goes under json: - json: { KEY: … }",
  },
  "tool call": { "arguments args": "input" },
  "JSON Schema": {
    regex: "pattern",
    schema: "give the schema itself, without the map around it",
  },
};

const plain = (key: string) => key.toLowerCase().replace(/[-_]/g, "");

/** Ansible's `loop` takes a list. Other tools' `loop` takes a count or a condition. */
function loopsOverList(key: string, value: unknown): boolean {
  const namesList = typeof value === "string" && /^[{\s]*(inputs|tasks)\.[\w.-]+[}\s]*$/.test(value);
  return key === "loop" && (Array.isArray(value) || namesList);
}

/** Our key for a task's foreign one whose meaning depends on its value. */
function keyByValue(key: string, value: unknown): string | undefined {
  if (loopsOverList(key, value)) return "for_each";
  if (key !== "output") return undefined;
  if (isMap(value)) return "schema";
  const isFormat = typeof value === "string" && /^(json|object)$/i.test(value);
  return isFormat ? "for an answer in JSON, write schema: { type: object, properties: { … } }" : undefined;
}

/** What to do about an unknown key of the map that an error is about, and the known key that was meant, if any. */
export function adviseOnKey(key: string, { parentSchema, data }: ErrorObject): { fix: string; meant?: string } {
  const { title, properties = {} } = parentSchema ?? {};
  const value = isMap(data) ? data[key] : undefined;
  const known = Object.keys(properties).filter((name) => name !== "$schema");
  const entries = Object.entries(own(FOREIGN, String(title)) ?? {});
  const listed = entries.find(([keys]) => plain(keys).split(" ").includes(plain(key)))?.[1];
  const ours = (title === "task" && keyByValue(key, value)) || listed;
  if (ours && known.includes(ours)) return { fix: `Wavework calls this "${ours}"`, meant: ours };
  if (ours) return { fix: ours.replace("KEY", () => key) };
  const meant = nearest(key, known);
  const otherwise = title === "JSON Schema" ? adviseOnKeyword(key, value) : "remove it";
  return { fix: suggest(key, known) ?? otherwise, meant };
}

function adviseOnKeyword(key: string, value: unknown): string {
  const looksLikeField =
    isMap(value) || (typeof value === "string" && /^(str|int|num|float|bool|array|list|object)[a-z]*$/.test(value));
  if (looksLikeField) return `a field goes under properties: { type: object, properties: { ${key}: … } }`;
  return `remove it, or keep it as a note under the name x-${key}; a field goes under properties`;
}
