import { condenseStreams, defineCheck, definePlugin, matchInTime } from "@wavework/sdk";
import { COMMAND, whyFailed } from "../subagents/command.ts";
import { equals } from "./equals.ts";

const TEXT = { type: "string" } as const;
const FEEDBACK_CHARS = 8000;
const BROKEN_PIPE = 141;
const BROKEN_PIPE_ADVICE =
  "Code 141 is a broken pipe. A check runs with pipefail, so it fails when `head` or `grep -q` stops reading early. " +
  "Use `sed -n 1,10p` or `grep PATTERN >/dev/null`, or begin with `set +o pipefail`.";

const run = defineCheck({
  description: "Passes if a command exits with 0. The report is on its standard input.",
  input: COMMAND,
  uses: ["commands"],
  textKind: "shell",
  async run(command, { report, exec }) {
    const result = await exec(command, { stdin: report, pipefail: true });
    if (result.code === 0) return { pass: true };
    const { stdout, stderr } = condenseStreams(result, FEEDBACK_CHARS);
    const advice = result.code === BROKEN_PIPE && typeof command === "string" && BROKEN_PIPE_ADVICE;
    const parts = [whyFailed(result, stderr.trim()), advice, stdout.trim()];
    return { pass: false, reason: parts.filter(Boolean).join("\n") };
  },
});

const contains = defineCheck({
  description: "Passes if the report holds this text.",
  input: TEXT,
  needsReport: true,
  run: (text, { report }) => ({
    pass: report.includes(text),
    reason: `the report must contain ${JSON.stringify(text)}`,
  }),
});

const matches = defineCheck({
  description: "Passes if the report matches this regular expression.",
  input: TEXT,
  textKind: "regex",
  needsReport: true,
  run: (source, { report }) => ({
    pass: matchInTime(() => new RegExp(source).test(report)),
    reason: `the report must match /${source}/`,
  }),
});

const fileExists = defineCheck({
  description: "Passes if this path exists in the workspace.",
  input: TEXT,
  uses: ["files"],
  textKind: "path",
  run: async (path, { workspace }) => ({ pass: await workspace.exists(path), reason: `${path} does not exist` }),
});

export const checks = definePlugin({
  name: "wavework-checks",
  apiVersion: 1,
  checks: { run, contains, equals, matches, file_exists: fileExists },
});
