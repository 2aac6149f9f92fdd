// Commands that call no model, against an empty Node process.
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
    const cases = chosen(commands, only).map(([, command]) => command);
    const [empty, ...timed] = await medians(runs * 4, [
      () => timeNode(["empty.js"], { cwd }),
      ...cases.map(({ args }) => timeCli.bind(null, args, { cwd })),
    ]);
    table(
      ["Command", "Wall ms", "Peak MiB", "× empty Node", "Target"],
      [
        ["an empty Node process", empty.wallMs, empty.rssMb, "", ""],
        ...cases.map(({ args, target }, index) => {
          const { wallMs, rssMb } = timed[index];
          return [args.join(" "), wallMs, rssMb, ratio(wallMs, empty.wallMs, target), target?.toString()];
        }),
      ],
    );
  });
