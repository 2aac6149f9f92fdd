import fc from "fast-check";
import { expect, test } from "vitest";
import { parseAgentFile } from "./agent-file.ts";

const available = {
  tiers: { "local-llama": { model: "llama3" } },
  tools: new Map([
    ...["read", "glob", "grep", "fetch"].map((name) => [name, { readOnly: true }]),
    ...["write", "edit", "shell", "deploy"].map((name) => [name, {}]),
  ]),
  servers: ["github", "docs", "db"],
};
const parse = (front) => parseAgentFile("agent.md", `---\nname: helper\n${front}\n---\n\nYou help.\n`, available);
const ALL = ["read", "glob", "grep", "write", "edit", "shell"];

test("reads a file as Claude Code writes it, however it was saved", () => {
  const text = `---
name: code-reviewer
description: Use this agent after edits. Examples: <example>
Context: The user wrote a function.
user: "Please check it"
tools: Read, Grep, Glob, LS, TodoWrite, mcp__github__get_issue, mcp__docs__*
model: opus
color: green
---

You review code.
---
Be brief.
`;
  for (const saved of [text, `\ufeff${text.replaceAll("\n", "\r\n")}`, `\n${text}`]) {
    expect(parseAgentFile("agent.md", saved, available)).toEqual({
      notices: [expect.stringContaining("not here: TodoWrite")],
      diagnostics: [],
      specialist: {
        description: "Use this agent after edits. Examples: <example>",
        instructions: "You review code.\n---\nBe brief.",
        type: "agent",
        tier: "powerful",
        tools: ["read", "grep", "glob", "github/get_issue", "docs"],
      },
    });
  }
});

test.each([
  [
    "tools: read, grep, find, ls, bash\nmodel: claude-haiku-4-5",
    { tier: "fast", tools: ["read", "grep", "glob", "shell"] },
  ],
  ["tools:\n  - Read\n  - WebFetch\nmodel: inherit", { tier: undefined, tools: ["read", "fetch"] }],
  ["tools: []", { type: "agent", tools: [] }],
  ["tools = Read", { tools: ["read"] }],
  ["tools:Read", { tools: ["read"] }],
  ["Tools: Read Bash(*) Task(scout, planner)", { tools: ["read", "shell"] }],
  ["description: Checks: things\n  tools: Read", { tools: ["read"] }],
  ["model: local-llama", { type: "fork", tier: "local-llama" }],
  ["model: llama3", { tier: "local-llama" }],
  ["readonly: true\ntools: Read, deploy", { tools: ["read"] }],
  ["permissionMode: acceptEdits\nhooks: {}", { type: "fork" }],
  ["disallowedTools: Write, Edit", { tools: ["read", "glob", "grep", "shell", "*"] }],
  ["disallowedTools: mcp__*", { tools: ALL }],
  ["tools: Read, Bash, mcp__db__drop\ndisallowed_tools: Bash, Bash(rm *), mcp__db", { tools: ["read"] }],
  ["permissionMode: plan", { type: "researcher", tools: ["read", "glob", "grep"] }],
  ["readonly: true\ntools: Read, Edit, Bash", { type: "researcher", tools: ["read"] }],
])("honours %j", (front, expected) => {
  expect(parse(front)).toMatchObject({ diagnostics: [], specialist: expected });
});

test.each([
  ["tools: Read, Bash(git diff:*, git log:*)", "`Bash(git diff:*, git log:*)`"],
  ["disallowedTools: Bash(rm *)", "`Bash(rm *)`"],
  ["disallowedTools: mcp__db__drop", "`mcp__db__drop` out of a wider set"],
  ["permissionMode: dontAsk", "permission mode `dontAsk`"],
  ["\u001b[1mtools: Read", "control character"],
  ["maxTurns: 5", "`maxTurns`"],
  ["isolation: worktree", "`isolation`"],
  ["hooks:\n  PreToolUse: [{ matcher: Bash }]", "`hooks`"],
  ["tools:\n  write: false", "not a list of tools"],
])("refuses %j at its line", (front, message) => {
  expect(parse(front).diagnostics).toMatchObject([{ message: expect.stringContaining(message), place: { line: 3 } }]);
});

test.each([
  ["---\ntools: Read\nYou help.", "never ends"],
  ["# Helper\n---\ntools: Read\n---\n", "does not start with front matter"],
  ["---\ntools: Read\ntools: Bash\n---\n", "given twice"],
])("refuses the malformed %j", (text, message) => {
  expect(parseAgentFile("agent.md", text, available).diagnostics[0].message).toContain(message);
});

test.each([
  ["model: fable", { tier: undefined }, 'the model "fable" is no tier'],
  ["tools: Read, TeamCreate, CronCreate(daily)", { tools: ["read"] }, "TeamCreate, CronCreate(daily)"],
  ["tools: Raed", { tools: [] }, 'did you mean "read"?'],
  ["tools: mcp__jira__get, mcp__docs", { tools: ["docs"] }, "mcp__jira__get (its server is not under mcp)"],
])("loads %j with a notice", (front, expected, notice) => {
  const { specialist, diagnostics, notices } = parse(front);
  expect(diagnostics).toEqual([]);
  expect(specialist).toMatchObject(expected);
  expect(notices).toEqual([expect.stringContaining(notice)]);
  expect(notices[0]).toMatch(/^agent\.md:3: /);
});

test("no description makes a restriction vanish", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."a :#'\"[]{}|>&*!-,") }), (description) => {
      const { specialist, diagnostics } = parse(`description: ${description}\ntools: Read\ncolor: "it's"`);
      expect(diagnostics).toEqual([]);
      expect(specialist.tools).toEqual(["read"]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
