import { own } from "./values.ts";

const use = (ours: string) => `Wavework calls this "${ours}"`;
const ON_A_TIER = "set it on a tier: tiers: { balanced: { KEY: … } }";
const ON_A_PROVIDER = "set it on a provider, and name that provider in a tier: providers: { NAME: { KEY: … } }";
const IN_LIMITS = "it belongs under limits: limits: { KEY: … }";

const STEP = {
  "agent subagent subagent_type role assignee worker uses type": use("specialist"),
  "description task instruction instructions message text query user_prompt": use("prompt"),
  "command cmd script shell bash exec": use("run"),
  "output_schema output_format output_json response_format json_schema outputs": use("schema"),
  "params parameters args options config": use("with"),
  "input inputs": "put {inputs.NAME} or {tasks.ID.output} in the prompt",
  model: "name the model in a tier, tiers: { NAME: MODEL }, and give this task tier: NAME",
  "tools system system_prompt": "set tools and instructions on a specialist, and name it here with specialist: NAME",
  "temperature effort max_output_tokens provider": ON_A_TIER,
};

/** By the title of the map that they stand in: keys that people bring from other tools, and what to write here. */
const FOREIGN: Record<string, Record<string, string>> = {
  spec: {
    "steps jobs nodes workflow pipeline stages": use("tasks"),
    "agents subagents roles team crew": use("specialists"),
    "vars variables params parameters args input": use("inputs"),
    "model llm default_model": "name the model in a tier: tiers: { balanced: MODEL }",
    models: use("tiers"),
    "mcp_servers servers": use("mcp"),
    "objective mission": use("goal"),
    "manager orchestrator planner": use("supervisor"),
    "outputs result": use("output"),
    prompt: "a prompt belongs to a task: tasks: [{ prompt: … }]",
    "provider temperature effort": ON_A_TIER,
    "base_url api_key": ON_A_PROVIDER,
    "concurrency timeout retries wave_size context_chars turns tokens cost_usd": IN_LIMITS,
    "max_parallel max_concurrency": "write limits: { concurrency: … }",
    budget: "write limits: { cost_usd: … }",
    version: "remove it: a spec has no version",
  },
  config: { "tasks goal inputs supervisor schedule check review output": "it belongs in a spec, not in the config" },
  step: STEP,
  task: {
    ...STEP,
    "depends_on depends dependencies deps after requires context": use("needs"),
    "name key": use("id"),
    steps: use("chain"),
    "when condition": use("if"),
    "expected_output success_criteria acceptance_criteria criteria": use("done_when"),
    "loop map items matrix with_items": use("for_each"),
    "output output_file": use("save"),
    "verify validate assert guardrail": use("check"),
    "retry max_retries attempts": use("retries"),
    "timeout_minutes timeout_seconds timeout_ms": "write timeout: 90s or timeout: 10m",
    "parallel async_execution": "remove it: tasks that don't depend on one another run together",
  },
  specialist: {
    "prompt system system_prompt backstory persona": use("instructions"),
    "role goal": use("description"),
    "model llm": "name the model in a tier, tiers: { NAME: MODEL }, and give this specialist tier: NAME",
    allowed_tools: use("tools"),
    name: "remove it: a specialist's name is its key",
    "temperature effort max_output_tokens provider": ON_A_TIER,
  },
  supervisor: {
    "model llm": "name the model in a tier, tiers: { NAME: MODEL }, and give the supervisor tier: NAME",
    "prompt system_prompt": use("instructions"),
    "agents workers": use("specialists"),
  },
  input: { required: "remove it: an input is required unless it has a default" },
  provider: {
    "url api_base endpoint host": use("base_url"),
    "key token api_key_env": "write api_key: { env: NAME }",
    "model models": "name the model in a tier: tiers: { balanced: { model: MODEL, provider: NAME } }",
  },
  tier: {
    "max_tokens max_completion_tokens": use("max_output_tokens"),
    reasoning_effort: use("effort"),
    "base_url api_key": ON_A_PROVIDER,
  },
  limits: {
    "max_parallel max_concurrency parallelism": use("concurrency"),
    "max_turns max_iterations max_steps": use("turns"),
    "budget max_cost cost": use("cost_usd"),
    max_tokens: use("tokens"),
    max_retries: use("retries"),
  },
  "MCP server": { "type transport": "remove it: command means standard input and output, and url means HTTP" },
  reply: { content: use("text"), tool_calls: use("tools") },
  "tool call": { "arguments args": use("input") },
  "JSON Schema": { nullable: 'add "null" to the type: type: [string, "null"]' },
};

const plain = (key: string) => key.toLowerCase().replace(/[-_]/g, "");

export function fixForForeignKey(title: string, key: string): string | undefined {
  const entries = Object.entries(own(FOREIGN, title) ?? {});
  return entries.find(([keys]) => plain(keys).split(" ").includes(plain(key)))?.[1].replace("KEY", () => key);
}
