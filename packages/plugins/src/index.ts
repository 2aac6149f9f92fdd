export { checks } from "./checks/plugin.ts";
export { providers } from "./providers/plugin.ts";
export { traces } from "./reporters/traces.ts";
export { acp } from "./subagents/acp/plugin.ts";
export { subagents } from "./subagents/plugin.ts";
export { tools } from "./tools/plugin.ts";
