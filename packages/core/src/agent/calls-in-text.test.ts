import { expect, test } from "vitest";
import { toolCalledIn } from "./calls-in-text.ts";

const CALL = '{"name": "write", "arguments": {"path": "a", "content": "b"}}';
const tools = ["read", "write"];

test.each([
  `<tool_call>${CALL}</tool_call>`,
  `I'll write it now.\n<tool_call>\n${CALL}\n</tool_call>\nDone!`,
  "<tool_call>write\n<arg_key>path</arg_key><arg_value>a</arg_value></tool_call>",
  "<function=write>\n<parameter=path>a</parameter>\n</function>",
  '<function_calls>\n<invoke name="write">',
  '[TOOL_CALLS]write[ARGS]{"path": "a"}',
  `<|python_tag|>${CALL}`,
  '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>write\n{"path": "a"}',
  '<|tool_call_begin|>functions.write:0<|tool_call_argument_begin|>{"path": "a"}',
  '<|channel|>commentary to=functions.write <|message|>{"path": "a"}',
  '[write(path="a", content="b")]',
  CALL,
  `${CALL}\nThat writes the file.`,
  '```tool_code\nprint(default_api.write(path="a"))\n```',
  'Thought: I must save it.\nAction: write\nAction Input: {"path": "a"}',
  "<write><path>a</path></write>",
  'write({"path": "a"})',
  `[${CALL}]`,
  `Writing it:\n${CALL}`,
  `Writing it:\n\`\`\`json\n${CALL}\n\`\`\``,
  `\`\`\`xml\n<tool_call>${CALL}</tool_call>\n\`\`\``,
  '{"type": "function", "function": {"name": "write", "parameters": {}}}',
])("%j calls write", (answer) => {
  expect(toolCalledIn(answer, tools)).toBe("write");
});

test("a marked call is one even if it names no tool rightly", () => {
  expect(toolCalledIn('<tool_call>{"name":"read_file","arguments":{}}</tool_call>', tools)).toBe("read_file");
});

test.each([
  "I used write to make the file, and read to check it.",
  "The parser looks for `<tool_call>` before it calls write.",
  `The fixture holds:\n\`\`\`\n<tool_call>${CALL}</tool_call>\n\`\`\`\nIt is parsed in parse.js.`,
  '{"name": "write", "count": 3}',
  '{"name": "deploy", "arguments": {}}',
])("%j calls nothing", (answer) => {
  expect(toolCalledIn(answer, tools)).toBeUndefined();
});
