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
 * Returns a reply without the thinking at its start, or empty text if the thinking never ends. `textsSent` returns what
 * the model was sent: a tag that is mentioned there, other than the usual `<think>`, is part of the wanted answer.
 */
export function withoutThinking(reply: string, textsSent: () => string[]): string {
  const isAskedFor = (mark: string) => textsSent().some((text) => text.includes(mark));
  const start = reply.trimStart();
  const marks =
    FIRST_CHARACTERS.has(start[0]) &&
    MARKS.find(({ open }) => start.slice(0, open.length).toLowerCase() === open.toLowerCase());
  if (marks && (marks.open === "<think>" || !isAskedFor(marks.open))) {
    const end = start.search(new RegExp(marks.close.replace(/[|[\]]/g, "\\$&"), "i"));
    return end === -1 ? "" : withoutThinking(afterBlankLines(start.slice(end + marks.close.length)), textsSent);
  }

  const end = reply.indexOf(OPENED_BY_TEMPLATE);
  if (end === -1 || isAskedFor("think>") || isQuoted(reply.slice(0, end))) return reply;
  return afterBlankLines(reply.slice(end + OPENED_BY_TEMPLATE.length));
}

/** Keeps the indentation of the answer's first line, unless that shares a line with the closing tag. */
const afterBlankLines = (text: string): string => text.replace(/^\s*\n|^ +/, "");

/** Whether a closing tag after this text is only mentioned: in a sentence, in code, in quotes, or after its opening tag. */
function isQuoted(before: string): boolean {
  const isInFence = before.split("```").length % 2 === 0;
  return isInFence || /[`"'(]$|\S +$/.test(before) || before.includes("<think>");
}
