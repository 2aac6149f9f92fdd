import { checks, providers, subagents, tools } from "@wavework/plugins";
import type { Plugin } from "@wavework/sdk";

export const builtins: Plugin[] = [subagents, tools, checks, providers];
