import { defineTool } from "@wavework/sdk";
import { cutPoint, PAGE_CHARS } from "./bounds.ts";

export const readReport = defineTool({
  description:
    "Reads the whole report of a task that yours depends on. Use it when your brief says that a report was cut " +
    "and you need the rest. A long report comes a page at a time, and each page says how to get the next.",
  input: {
    type: "object",
    properties: {
      task: { type: "string", description: "The task's id or, for one of its items, ID[2]." },
      offset: { type: "integer", minimum: 0, description: "How many characters to skip. 0 by default." },
    },
    required: ["task"],
    additionalProperties: false,
  },
  readOnly: true,
  run({ task, offset = 0 }, { report }) {
    const text = report(task);
    if (text === undefined) throw new Error(`there is no report from "${task}": name a task that yours depends on`);
    if (text === "") return "[The report is empty]";
    if (offset >= text.length) throw new Error(`offset ${offset} is past the report's end, at ${text.length}`);
    const end = cutPoint(text, offset + PAGE_CHARS);
    const more = `\n[${text.length - end} more characters. For them, call read_report with offset ${end}.]`;
    return text.slice(offset, end) + (end < text.length ? more : "");
  },
});
