// Commands that call no model, against an empty Node process. A first run is one with an empty code cache.
import { chosen, medians, ratio, table } from "../support/figures.mjs";
import { timeCli, timeNode } from "../support/process.mjs";
import { withProject } from "../support/project.mjs";

const SPEC = `inputs:
  topic: { description: What to write about, default: tides }
specialists:
  editor: { tier: fast, instructions: You cut every needless word. }
tasks:
  - id: facts
    prompt: List the five key facts about {inputs.topic}.
  - id: myths
    prompt: List three myths about {inputs.topic}.
  - id: draft
    needs: [facts, myths]
    prompt: Write 200 words from these reports.
    check: [{ contains: myth }]
  - specialist: editor
    prompt: "Tighten this text: {previous}"
`;

const commands = {
  help: { args: ["--help"], target: 2.5 },
  validate: { args: ["validate", "spec.yaml"], target: 2.5 },
  plan: { args: ["plan", "spec.yaml"] },
};

export default ({ runs, only }) =>
  withProject({ "spec.yaml": SPEC, "empty.js": "" }, async (cwd) => {
    const rows = [];
    for (const [, { args, target }] of chosen(commands, only)) {
      const later = () => timeCli(args, { cwd });
      await later();
      const [empty, first, usual] = await medians(runs * 4, [
        () => timeNode(["empty.js"], { cwd }),
        () => withProject({}, (XDG_CACHE_HOME) => timeCli(args, { cwd, env: { XDG_CACHE_HOME } })),
        later,
      ]);
      const times = [empty, first, usual].map(({ wallMs }) => wallMs);
      rows.push([args.join(" "), ...times, ratio(usual.wallMs, empty.wallMs, target), target?.toString(), usual.rssMb]);
    }
    table(["Command", "Empty Node, ms", "First run, ms", "Later runs, ms", "× empty Node", "Target", "Peak MiB"], rows);
  });
