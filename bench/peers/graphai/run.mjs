// GraphAI: a YAML data-flow graph with one openAIAgent node a task.
import { readFileSync } from "node:fs";
import { openAIAgent } from "@graphai/openai_agent";
import { GraphAI } from "graphai";
import { parse } from "yaml";

const config = { openAIAgent: { model: "mock", baseURL: process.env.OPENAI_BASE_URL } };
await new GraphAI(parse(readFileSync("graphai.yaml", "utf8")), { openAIAgent }, { config }).run(true);
