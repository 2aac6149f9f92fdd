import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { repository } from "../support/project.ts";
import { AGENT, IN_WORK, withAgent } from "./support/acp.ts";
import { expectGone } from "./support/processes.ts";

const pidsOf = (folder) => folder.read("pids").trim().split("\n");

test("the library's own example agent runs to the end, and is denied a file outside the workspace", async () => {
  const folder = withAgent([join(repository, "node_modules/acp-examples/dist/examples/agent.js")]);
  const result = await folder.json(IN_WORK);
  expect(result.status).toBe("done");
  expect(result.output).toContain("I'll skip the configuration update");
  expect(result.stderr).not.toContain("Error");
});

test("an agent's work is checked, retried with the reason, and reviewed", async () => {
  const folder = withAgent(
    [AGENT, "fix"],
    { retries: 1, check: [{ run: "grep -q 'a + b' sum.js" }] },
    { "sum.js": "export const sum = (a, b) => a - b;\n" },
  );
  const result = await folder.json(IN_WORK);
  expect(result).toMatchObject({ status: "done", output: "Fixed the operator.", tasks: { job: { attempts: 2 } } });
  const journal = folder.read(`work/.wavework/runs/${result.run}/events.jsonl`);
  const events = journal.trim().split("\n").map(JSON.parse);
  expect(events).toContainEqual(expect.objectContaining({ type: "progress", text: "Editing sum.js" }));
  expect(events).toContainEqual(expect.objectContaining({ type: "reviewed", files: ["sum.js"], approved: true }));
  await expectGone(pidsOf(folder));
});

test("its requests meet the workspace's guards, and it gets only its own key", async () => {
  const files = { "lines.txt": "one\ntwo\nthree\n", ".env": "PASSWORD=hunter2" };
  const folder = withAgent([AGENT, "probe"], { schema: { type: "object" } }, files);
  const { output } = await folder.json(IN_WORK);
  expect(output).toMatchObject({
    range: "two\n",
    missing: -32002,
    env: expect.stringContaining(".env"),
    outside: expect.stringContaining("outside"),
    spec: expect.stringContaining("spec.yaml"),
    permissions: ["allow_once", "reject_once", "reject_once"],
  });
  expect(output.variables).toContain("AGENT_KEY");
  expect(output.variables).not.toContain("OPENAI_API_KEY");
  expect(existsSync(folder.path("outside.txt"))).toBe(false);
});

test.each([
  ["refusal", "refused the task"],
  ["cut", "cut off"],
  ["empty", "empty answer"],
  ["crash", "exited with code 7: segmentation fault"],
  ["login", "log in with the agent's own command"],
  ["hang", "timed out"],
])("an agent that ends in %s fails its task and leaves no process", async (turn, reason) => {
  const folder = withAgent([AGENT, turn], turn === "hang" ? { timeout: 3 } : {});
  const result = await folder.json(IN_WORK);
  expect(result).toMatchObject({ code: 1, tasks: { job: { reason: expect.stringContaining(reason) } } });
  await expectGone(pidsOf(folder));
});

test("Gemini CLI, which gives up if a file that it is about to create cannot be read, can create one", async () => {
  const folder = withAgent([AGENT, "create", "gemini-cli"]);
  expect((await folder.json(IN_WORK)).status).toBe("done");
  expect(folder.read("work/new.txt")).toBe("fresh");
});

test("a long number in an agent's answer stays exact", async () => {
  const folder = withAgent([AGENT, "order"], { schema: { type: "object" }, save: "order.json" });
  await folder.run(IN_WORK);
  expect(folder.read("work/order.json")).toMatch(/"id": ?1234567890123456789\b/);
});

test("a command that is not installed is named", async () => {
  const result = await withAgent([], { with: { command: "no-such-agent" } }).json(IN_WORK);
  expect(result.tasks.job.reason).toContain("the command no-such-agent was not found");
});

test("a path counts wherever the agent named it, and a new message id starts a new message", async () => {
  expect((await withAgent([AGENT, "terse"]).json(IN_WORK)).output).toBe("wavework reject_once reject_once");
});

async function hanging() {
  const folder = withAgent([AGENT, "hang"]);
  const { child, ended } = folder.start(IN_WORK);
  await expect.poll(() => existsSync(folder.path("hanging")), { timeout: 30_000 }).toBe(true);
  return { folder, child, ended };
}

test("an interrupt cancels the turn and leaves no process", async () => {
  const { folder, child, ended } = await hanging();
  child.kill("SIGINT");
  expect((await ended).code).toBe(130);
  expect(folder.read("cancelled")).toBe("session");
  await expectGone(pidsOf(folder));
});

test("an agent does not outlive a kill -9 of Wavework", async () => {
  const { folder, child } = await hanging();
  child.kill("SIGKILL");
  await expectGone(pidsOf(folder));
});
