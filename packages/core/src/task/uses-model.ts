import type { SubagentType } from "@wavework/sdk";

/** A type that writes files with no call of ours, as `acp` does, has a model of its own. */
export const usesModel = (type?: Pick<SubagentType, "model" | "writes">): boolean =>
  type?.model !== false || Boolean(type.writes);
