import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { messageOf, refuse } from "../../diagnostics/diagnostic.ts";
import { editorSchema } from "../../spec/generated/editor-schema.ts";
import { shellWord } from "../../views/shell-word.ts";
import { print } from "../output.ts";
import { pluginPackage } from "../plugin-package.ts";

/** The build puts the templates beside the bundle. */
const shipped = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** A project may well have these files already, and then keeps its own. */
const KEPT_IF_PRESENT = ["wavework.schema.json", "package.json", "tsconfig.json"];

export default async function init(template = "tasks", flags: { workspace: string }): Promise<number> {
  const templates = readdirSync(shipped("templates"));
  if (!templates.includes(template)) refuse(`there is no template "${template}"`, `use one of ${templates.join(", ")}`);
  const folder = resolve(flags.workspace);
  const source = join(shipped("templates"), template);
  const files = new Map(readdirSync(source).map((name) => [name, readFileSync(join(source, name))]));
  files.set("wavework.schema.json", Buffer.from(`${JSON.stringify(editorSchema, null, 2)}\n`));

  const exists = (name: string) => existsSync(join(folder, name));
  const taken = [...files.keys()].filter((name) => exists(name) && !KEPT_IF_PRESENT.includes(name));
  if (taken.length) {
    refuse(`${folder} already has ${taken.join(" and ")}`, "give another folder with --workspace DIR");
  }
  const setUp = template === "plugin" ? pluginPackage(shipped(".."), folder) : undefined;

  const lines: string[] = [];
  for (const [name, content] of [...files, ...(setUp?.files ?? [])]) {
    lines.push(`${exists(name) ? "Kept " : "Wrote"} ${name}`);
    if (!exists(name)) create(folder, name, content);
  }
  print([...lines, "", ...nextSteps(flags.workspace, setUp?.commands)].join("\n"));
  return 0;
}

/** `setUp` has the commands that install a starter plugin's packages, Wavework among them. */
function nextSteps(workspace: string, setUp: string[] | undefined): string[] {
  const folder = resolve(workspace);
  const wavework = setUp || isInstalledFor(folder) ? "npx wavework" : ownCommand();
  const run = `${wavework} run spec.yaml`;
  const next = [
    ...(folder === process.cwd() ? [] : [`cd ${shellWord(workspace)}`]),
    ...(setUp ?? []),
    `${run} --replies spec.replies.yaml`,
  ];
  return [
    "Try it on scripted replies, with no key:",
    ...next.map((command) => `  ${command}`),
    "",
    "Then with a model, once OPENAI_API_KEY is set:",
    `  ${run}`,
    "",
    "To read a run's result, time and cost in a browser:",
    `  ${wavework} report`,
  ];
}

/** npx looks in every folder above, as Node does. */
const isInstalledFor = (folder: string): boolean =>
  existsSync(join(folder, "node_modules/wavework")) || (dirname(folder) !== folder && isInstalledFor(dirname(folder)));

/** Started by npx, an npm script or a project's own copy, Wavework is not on the user's own PATH. */
const ownCommand = () =>
  process.env.npm_command || isInstalledFor(process.cwd()) ? `node ${shellWord(shipped("cli.js"))}` : "wavework";

function create(folder: string, name: string, content: Buffer): void {
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, name), content, { flag: "wx" });
  } catch (error) {
    refuse(`cannot write ${join(folder, name)}: ${messageOf(error)}`);
  }
}
