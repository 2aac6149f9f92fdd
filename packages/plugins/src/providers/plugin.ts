import { definePlugin } from "@wavework/sdk";

export const providers = definePlugin({ name: "wavework-providers", apiVersion: 1, providers: {} });
