// What a plugin, or an MCP server that no task uses, adds to a one-task run.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { chosen, medians, table } from "../support/figures.mjs";
import { timeNode } from "../support/process.mjs";
import { cli, withProject } from "../support/project.mjs";

const TASKS = "tasks:\n  - { id: only, prompt: Say hello. }\n";
const PLUGIN = `import { definePlugin } from "wavework/sdk";
export default definePlugin({ name: "empty", apiVersion: 1 });
`;
const cases = {
  none: "",
  "unused-mcp": "mcp: { idle: { command: never-started } }\n",
  javascript: "plugins: [./plugin.mjs]\n",
  typescript: "plugins: [./plugin.ts]\n",
};

// Coverage is Node's own list of every script that a process loaded.
async function loaded(run, cwd) {
  const folder = join(cwd, "coverage");
  await run({ NODE_V8_COVERAGE: folder });
  const scripts = readdirSync(folder).flatMap((file) => JSON.parse(readFileSync(join(folder, file), "utf8")).result);
  rmSync(folder, { recursive: true });
  const parts = { tsx: /\/tsx\//, "module hook": /lend-package/, MCP: /mcp-connection/, OpenTelemetry: /\/otlp-/ };
  return Object.keys(parts).filter((name) => scripts.some(({ url }) => parts[name].test(url)));
}

export default function plugins({ runs, only }) {
  const picked = chosen(cases, only);
  const files = {
    "plugin.mjs": PLUGIN,
    "plugin.ts": PLUGIN,
    "replies.yaml": "tasks: { only: [Hello.] }\n",
    ...Object.fromEntries(picked.map(([name, head]) => [`${name}.yaml`, head + TASKS])),
  };
  return withProject(files, async (cwd) => {
    const runners = picked.map(
      ([name]) =>
        (env) =>
          timeNode([cli, "run", `${name}.yaml`, "--replies", "replies.yaml"], { cwd, env }),
    );
    const extras = [];
    for (const run of runners) extras.push(await loaded(run, cwd));
    const timed = await medians(runs * 2, runners);
    table(
      ["Case", "Wall ms", "Added ms", "Peak MiB", "Loaded for it"],
      timed.map(({ wallMs, rssMb }, index) => [
        picked[index][0],
        wallMs,
        wallMs - timed[0].wallMs,
        rssMb,
        extras[index].join(", ") || "nothing",
      ]),
    );
  });
}
