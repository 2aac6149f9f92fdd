import { expect, test } from "vitest";
import { withoutThinking } from "./thinking.ts";

test.each([
  ["<think>URGENT? No.</think>Bonjour", "Bonjour"],
  ["\n<think>\na\n</think>\n\n<think>b</think>\n    indented", "    indented"],
  ["<THINKING>a</THINKING> Bonjour", "Bonjour"],
  ["[THINK]a[/THINK]Bonjour", "Bonjour"],
  ["<|START_THINKING|>a<|END_THINKING|>Bonjour", "Bonjour"],
  ["◁think▷a◁/think▷Bonjour", "Bonjour"],
  ["<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>Bonjour", "Bonjour"],
  ["The template opened the tag.\n</think>\n\nBonjour", "Bonjour"],
  ["<think>only this</think>", ""],
  ["<think>it never ends", ""],
])("%j is %j", (reply, answer) => {
  expect(withoutThinking(reply, () => ["Say hello."])).toBe(answer);
});

test.each([
  ["Models end with `</think>`, then answer.", "Explain."],
  ["WARNING: a bug.\nIt drops all text up to </think> and returns the rest.", "Explain."],
  ["Like so:\n```\nhmm</think>\n```", "Explain."],
  ["It wraps them in <think> and </think> tags.", "Explain."],
  ["Il finit par </think> toujours.", "Translate: It always ends with </think>."],
  ["<reasoning>a</reasoning><answer>b</answer>", "Put your reasons in <reasoning> tags."],
])("%j stays whole", (reply, asked) => {
  expect(withoutThinking(reply, () => [asked])).toBe(reply);
});
