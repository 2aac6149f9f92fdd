import { modelServer } from "../../support/model-server.ts";
import { project } from "../../support/project.ts";
import { program } from "./processes.ts";

export const scripted = (...args) => program("mcp-server.mjs", ...args);

/** A model that calls these tools one after another, then answers with their results. */
export const calling = (...calls) =>
  modelServer(({ results }) => {
    const next = calls[results.length];
    return next ? { tools: [typeof next === "string" ? { name: next } : next] } : results.join("\n") || "no calls";
  });

export function withServers(mcp, tools, model, more = {}) {
  const tasks = [{ id: "job", specialist: "user", prompt: "Use the tools.", retries: 0 }];
  return project({ "spec.yaml": { mcp, specialists: { user: { tools } }, tasks, ...more } }, model.env);
}
