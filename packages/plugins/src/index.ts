export { checks } from "./checks/plugin.ts";
export { providers } from "./providers/plugin.ts";
export { subagents } from "./subagents/plugin.ts";
export { tools } from "./tools/plugin.ts";
