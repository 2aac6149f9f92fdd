// A server that doesn't know its model's template leaves the model's thinking in the answer.

interface Marks {
  open: string;
  close: string;
}

const tag = (name: string): Marks => ({ open: `<${name}>`, close: `</${name}>` });

const MARKS: Marks[] = [
  ...["think", "thinking", "thought", "reasoning", "seed:think"].map(tag),
  { open: "[THINK]", close: "[/THINK]" },
  { open: "<|START_THINKING|>", close: "<|END_THINKING|>" },
  { open: "◁think▷", close: "◁/think▷" },
  { open: "<|channel>thought", close: "<channel|>" },
  { open: "<|channel|>analysis<|message|>", close: "<|channel|>final<|message|>" },
];
const FIRST_CHARACTERS = new Set(MARKS.map(({ open }) => open[0]));
/** Some templates write the opening mark themselves, so that only the closing one is in the reply. */
const OPENED_BY_TEMPLATE = "</think>";

/**
 * A reply less the thinking at its start. Thinking that never ends leaves nothing. `asked` returns what the model was told or read:
 * a tag that it speaks of, other than the usual `<think>`, is part of the answer that was asked for.
 */
export function withoutThinking(reply: string, asked: () => string[]): string {
  const isAskedFor = (mark: string) => asked().some((text) => text.includes(mark));
  const start = reply.trimStart();
  const marks =
    FIRST_CHARACTERS.has(start[0]) &&
    MARKS.find(({ open }) => start.slice(0, open.length).toLowerCase() === open.toLowerCase());
  if (marks && (marks.open === "<think>" || !isAskedFor(marks.open))) {
    const end = start.search(new RegExp(marks.close.replace(/[|[\]]/g, "\\$&"), "i"));
    return end === -1 ? "" : withoutThinking(afterBlankLines(start.slice(end + marks.close.length)), asked);
  }

  const end = reply.indexOf(OPENED_BY_TEMPLATE);
  if (end === -1 || isAskedFor("think>") || isQuoted(reply.slice(0, end))) return reply;
  return afterBlankLines(reply.slice(end + OPENED_BY_TEMPLATE.length));
}

/** The indentation of the answer's first line stays, if that is a line of its own. */
const afterBlankLines = (text: string): string => text.replace(/^\s*\n|^ +/, "");

/** Whether what comes after this text is a word of a sentence, is inside code or quotation marks, or closes a tag that the text opened. */
function isQuoted(before: string): boolean {
  const isInFence = before.split("```").length % 2 === 0;
  return isInFence || /[`"'(]$|\S +$/.test(before) || before.includes("<think>");
}
