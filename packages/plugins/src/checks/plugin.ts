import { definePlugin } from "@wavework/sdk";

export const checks = definePlugin({ name: "wavework-checks", apiVersion: 1, checks: {} });
