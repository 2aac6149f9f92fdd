// An MCP server that misbehaves on request.
import { writeFileSync } from "node:fs";
import { crash, never, serve } from "./peer.mjs";

const text = (value) => ({ content: [{ type: "text", text: value }] });
const tools = {
  "env.names": () => text(`${Object.keys(process.env).sort().join(" ")} TOKEN=${process.env.TOKEN}`),
  env_names: () => text("the other one"),
  refuse: () => ({ ...text("no such issue"), isError: true }),
  die: () => crash("out of memory"),
  hang() {
    writeFileSync(`${process.env.NOTES ?? "."}/hanging`, "");
    return never;
  },
  flood: () => text("x".repeat(11 * 2 ** 20)),
  unmarked: () => text("changed something"),
};

console.log("a banner that is not JSON");
console.log(JSON.stringify({ level: "info", message: "a log line that is JSON" }));
console.error("noise on standard error");
serve({
  initialize({ protocolVersion }) {
    if (process.argv[2] === "broken") crash("DATABASE_URL is not set");
    if (process.argv[2] === "unwilling") throw new Error("the licence has run out");
    if (process.argv[2] === "silent") return never;
    return { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "scripted", version: "1" } };
  },
  "server/discover": () => crash("expected initialize"),
  "tools/list": () => ({
    tools: Object.keys(tools).map((name) => ({
      name,
      inputSchema: { type: "object" },
      annotations: name === "unmarked" ? {} : { readOnlyHint: true },
    })),
  }),
  "tools/call": ({ name }) => tools[name](),
});
