import { type Diagnostic, messageOf, Refusal } from "../diagnostics/diagnostic.ts";
import type { Program } from "../graph/program.ts";
import type { Step } from "../graph/task.ts";
import type { Routes } from "../model/routes.ts";
import { type Env, secretNames } from "../spec/secrets.ts";
import { serversOf, type ToolResolver } from "./equipment.ts";
import type { Needs } from "./needs.ts";
import { surelyWrites } from "./will-be-reviewed.ts";

export function refuseAny(diagnostics: Diagnostic[]): void {
  const distinct = new Map(diagnostics.map((diagnostic) => [diagnostic.message, diagnostic]));
  if (distinct.size) throw new Refusal([...distinct.values()]);
}

const unset = (name: string, user: string): Diagnostic => ({
  message: `the environment variable ${name} is not set, and ${user} needs it`,
  fix: `export ${name}=…; a .env file is not read`,
});

export function unsetVariables({ program, specialists, variables }: Needs, env: Env): Diagnostic[] {
  const servers = [...specialists].flatMap((specialist) => serversOf(program, specialist));
  return [
    ...program.unset,
    ...variables.filter((name) => env[name] === undefined).map((name) => unset(name, "a task or check")),
    ...servers.flatMap((server) =>
      secretNames(program.mcp[server])
        .filter((name) => env[name] === undefined)
        .map((name) => unset(name, `the MCP server "${server}"`)),
    ),
  ];
}

export function unpriced({ tiers }: Program, name: string): Diagnostic {
  const { model, provider } = tiers[name] ?? {};
  return {
    message: `a cost cap cannot be enforced: the price of "${model}" on the provider "${provider}" is unknown`,
    fix: `give the tier "${name}" a price: {input: …, output: …} in USD per million tokens, or cap tokens instead`,
  };
}

/** Why tiers, or their fallbacks, cannot be called: a missing key, a bad address, or no price under a cost cap. */
export async function unreadyTiers(
  program: Program,
  tiers: Iterable<string>,
  routes: Routes,
  { env, costCap }: { env: Env; costCap: boolean },
): Promise<Diagnostic[]> {
  const all = new Set(tiers);
  const diagnostics: Diagnostic[] = [];
  for (const name of all) {
    const { provider = "", fallback } = program.tiers[name] ?? {};
    if (fallback !== undefined) all.add(fallback);
    const missing = secretNames(program.providers[provider]).filter((variable) => !env[variable]);
    diagnostics.push(...missing.map((variable) => unset(variable, `the provider "${provider}"`)));
    if (missing.length) continue;
    try {
      const { rates } = await routes.to(program, name);
      if (rates || !costCap) continue;
      diagnostics.push(unpriced(program, name));
    } catch (error) {
      diagnostics.push({
        message: messageOf(error),
        fix: "`wavework doctor` checks the set-up, and --replies FILE runs with no model",
      });
    }
  }
  return diagnostics;
}

/** Whether a spec has a writer. Starts the MCP servers of written tasks, and those that the answer depends on. */
export async function includesWriter(
  { program, written, specialists }: Needs,
  toolResolver: ToolResolver,
): Promise<boolean> {
  try {
    const writers = await Promise.all(
      [...specialists].map(
        async (each) =>
          (!written.has(each) && surelyWrites(program, each)) || (await toolResolver.equip(program, each)).writer,
      ),
    );
    return writers.includes(true);
  } catch (error) {
    throw new Refusal([{ message: messageOf(error) }]);
  }
}

/** What holds otherwise than a reader of the spec would think. The first needs are those of the run's own spec. */
export function setUpNotices([root, ...nested]: Needs[], sandboxed: boolean): string[] {
  const isConfined = ({ specialist, unsandboxed }: Step) => specialist.type === "command" && !unsandboxed;
  const confined = sandboxed
    ? [...(root?.program.graph.tasks.values() ?? [])].filter(({ steps }) => steps.some(isConfined))
    : [];
  const ids =
    confined
      .slice(0, 5)
      .map(({ id }) => id)
      .join(", ") + (confined.length > 5 ? " and others" : "");
  const sandbox = `${ids} will run in the sandbox, where nothing outside the workspace can be changed; \`sandbox: false\` lifts that for a task`;
  const overruled = nested.filter(({ program }) => {
    const { limits, sandbox } = program;
    const capped = (["tokens", "cost_usd"] as const).some(
      (cap) => (limits[cap] ?? Infinity) < (root?.program.limits[cap] ?? Infinity),
    );
    return (
      capped ||
      (sandboxed &&
        (sandbox.network || sandbox.writable.length) &&
        JSON.stringify(sandbox) !== JSON.stringify(root?.program.sandbox))
    );
  });
  return [
    ...(ids ? [sandbox] : []),
    ...overruled.map(
      ({ program }) => `${program.name} is nested, so this run's caps and sandbox hold in place of its own`,
    ),
  ];
}
