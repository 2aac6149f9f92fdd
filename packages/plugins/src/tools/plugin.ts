import { definePlugin } from "@wavework/sdk";

export const tools = definePlugin({ name: "wavework-tools", apiVersion: 1, tools: {} });
