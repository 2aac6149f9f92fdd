import { definePlugin } from "@wavework/sdk";

export const subagents = definePlugin({ name: "wavework-subagents", apiVersion: 1, subagents: {} });
