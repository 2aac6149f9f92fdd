export type * from "./check.ts";
export type * from "./events.ts";
export type * from "./json.ts";
export * from "./plugin.ts";
export * from "./program.ts";
export type * from "./provider.ts";
export type * from "./subagent.ts";
export type * from "./tool.ts";
export type * from "./workspace.ts";
