import { acp, checks, providers, subagents, tools, traces } from "@wavework/plugins";
import type { Plugin } from "@wavework/sdk";

/** The plugins that every run has. The one that sends traces is included only if the environment asks for it. */
export function builtins(env: Record<string, string | undefined>): Plugin[] {
  const tracing = traces(env);
  return [subagents, acp, tools, checks, providers, ...(tracing ? [tracing] : [])];
}
