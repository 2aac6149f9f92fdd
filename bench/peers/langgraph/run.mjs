// LangGraph.js: one StateGraph node a task, with no checkpointer.
import { readFileSync } from "node:fs";
import { Annotation, START, StateGraph } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { promptFor } from "../../support/graph.mjs";

const { tasks, concurrency, streamed } = JSON.parse(readFileSync("graph.json", "utf8"));
const model = new ChatOpenAI({ model: "mock", configuration: { baseURL: process.env.OPENAI_BASE_URL } });

// Not the option `streaming`, which downloads a tokenizer to count each reply.
async function ask(prompt) {
  if (!streamed) return (await model.invoke(prompt)).content;
  let text = "";
  for await (const { content } of await model.stream(prompt)) text += content;
  return text;
}

// Merging in place spares LangGraph the copy for each task that the usual spread reducer makes.
const state = Annotation.Root({ outputs: Annotation({ reducer: Object.assign, default: () => ({}) }) });
const graph = new StateGraph(state);
for (const task of tasks) {
  graph.addNode(task.id, async ({ outputs }) => {
    const inputs = task.needs.map((id) => outputs[id]);
    return { outputs: { [task.id]: await ask(promptFor(task, inputs)) } };
  });
  graph.addEdge(task.needs.length > 1 ? task.needs : (task.needs[0] ?? START), task.id);
}
await graph.compile().invoke({ outputs: {} }, { maxConcurrency: concurrency, recursionLimit: tasks.length + 1 });
