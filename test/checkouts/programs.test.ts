import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, objection } from "../support/answers.ts";
import { repository } from "../support/project.ts";
import { bwrap, filesIn, team } from "./support.ts";

describe.skipIf(!bwrap)("an MCP server whose writing tools a writer uses", () => {
  async function writing(review) {
    const server = join(repository, "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
    const spec = {
      mcp: { files: { command: process.execPath, args: [server, "."] } },
      specialists: { clerk: { tools: ["files", "shell"] } },
      tasks: [{ specialist: "clerk", prompt: "Do <work>." }],
      limits: { fixes: 0 },
    };
    const work = () => [
      call("files__read_text_file", { path: p.path("deps/a") }),
      call("files__write_file", { path: p.path("new.txt"), content: "new\n" }),
      call("shell", { command: "cat new.txt" }),
    ];
    const p = await team(spec, { work, review }, { ".gitignore": "deps", "deps/a": "dep" });
    return { ...p, before: filesIn(p.dir), result: await p.json("run spec.yaml") };
  }

  test("sees the checkout at the workspace's path, ignored files too", async () => {
    const p = await writing([]);
    expect(p.results("work")).toEqual([
      expect.stringContaining("dep"),
      expect.stringContaining("new.txt"),
      "Exit code 0\nnew",
    ]);
    expect(p.read("new.txt")).toBe("new\n");
  });

  test("changes nothing of the user's unless the review approves", async () => {
    const p = await writing([objection("no")]);
    expect(p.result.changes).toMatchObject({ files: ["new.txt"], landed: false });
    expect(filesIn(p.dir)).toEqual(p.before);
  });
});
