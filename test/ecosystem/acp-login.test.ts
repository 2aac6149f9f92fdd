import { expect, test } from "vitest";
import { IN_WORK, withAgent } from "./support/acp.ts";
import { program } from "./support/processes.ts";

/** The task, done by an agent that wants a login at `guarded` and offers `methods`. Its output names those tried. */
async function job(guarded, methods, options = {}) {
  const launch = { ...program("acp-login-agent.mjs", guarded, ...methods), ...options };
  return (await withAgent([], { with: launch, timeout: 20 }).json(IN_WORK)).tasks.job;
}
const given = (variable) => ({ env: { [variable]: { env: "MY_KEY" } } });

test.each(["session/new", "session/prompt"])("an agent that wants a login at %s gets it with its key", async (at) => {
  expect((await job(at, ["chat-gpt", "type-api-key", "api-key"], given("CODEX_API_KEY"))).output).toBe("api-key");
});

test("the method that is named after the given variable is tried first", async () => {
  const { output } = await job("session/new", ["codex-api-key", "openai-api-key"], given("OPENAI_API_KEY"));
  expect(output).toBe("openai-api-key");
});

test("a method that is refused gives way to the next", async () => {
  expect((await job("session/new", ["api-key", "qwen"], given("QWEN_KEY"))).output).toBe("api-key,qwen");
});

test("an agent that is logged in already is left so", async () => {
  expect((await job("nowhere", ["api-key"], given("CODEX_API_KEY"))).output).toBe("none");
});

test("auth_method chooses any of the agent's methods", async () => {
  const options = { ...given("CLOUD_PROJECT"), auth_method: "vertex" };
  expect((await job("nowhere", ["api-key", "vertex"], options)).output).toBe("vertex");
});

test.each([
  ["no key", ["chat-gpt", "api-key"], {}, "give its key in `env`; `auth_method` may be chat-gpt, api-key"],
  ["no method that takes one", ["chat-gpt"], given("CODEX_API_KEY"), "log in with the agent's own command"],
  ["a key under another name", ["api-key"], given("OTHER"), "CODEX_API_KEY is not set"],
  ["a key that doesn't help", ["api-key"], { env: { CODEX_API_KEY: "expired" } }, "Authentication required"],
  ["an unknown auth_method", ["api-key"], { auth_method: "key" }, 'no auth_method "key"; it offers api-key'],
])("with %s, the task fails and says why", async (_, methods, options, reason) => {
  expect((await job("session/new", methods, options)).reason).toContain(reason);
});
