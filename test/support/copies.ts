// The guards must hold for a third party's plugin as for the built-ins. So some tests run a second time (see
// vitest.config.mts), with each spec rewritten to use copies of the built-ins under other names.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const TYPES = { approval: "sign_off", spec: "subflow", reviewer: "critic", command: "sh" };
const CHECKS = { run: "passes", contains: "has", matches: "fits", file_exists: "is_there" };

/** Vitest's global set-up: bundles the built-ins' own source into one plugin. */
export async function setup({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), "wavework-copies-"));
  const outfile = join(folder, "copies.mjs");
  const contents = `
    import { checks } from "./checks/plugin.ts";
    import { subagents } from "./subagents/plugin.ts";
    const renamed = (parts, names) => Object.fromEntries(Object.entries(names).map(([from, to]) => [to, parts[from]]));
    export default {
      name: "copies",
      apiVersion: 1,
      subagents: renamed(subagents.subagents, ${JSON.stringify(TYPES)}),
      checks: renamed(checks.checks, ${JSON.stringify(CHECKS)}),
    };`;
  const resolveDir = fileURLToPath(new URL("../../packages/plugins/src", import.meta.url));
  const { build } = await import("esbuild");
  await build({ stdin: { contents, resolveDir }, bundle: true, platform: "node", format: "esm", outfile });
  provide("copiesPlugin", outfile);
  return () => rmSync(folder, { recursive: true });
}

const mapValues = (map, change) => Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value)]));

function renameChecks(check) {
  if (Array.isArray(check)) return check.map(renameChecks);
  return Object.fromEntries(Object.entries(check).map(([name, input]) => [CHECKS[name] ?? name, input]));
}

/** Rewrites a task, a step or a specialist. */
function renameIn(entry, declared) {
  if (typeof entry !== "object") return entry;
  const { run, env, stdin, sandbox, ...rest } = entry;
  const renamed = run === undefined ? { ...entry } : { ...rest, specialist: "sh", with: { run, env, stdin, sandbox } };
  if (entry.type in TYPES) renamed.type = TYPES[entry.type];
  if (entry.specialist in TYPES && !(entry.specialist in declared)) renamed.specialist = TYPES[entry.specialist];
  if (entry.check) renamed.check = renameChecks(entry.check);
  if (entry.chain) renamed.chain = entry.chain.map((step) => renameIn(step, declared));
  return renamed;
}

/** The same spec on the copies. Any other value comes back as it is. */
export function onCopies(spec, plugin) {
  if (!spec?.tasks && !spec?.goal) return spec;
  const { specialists = {}, tasks, check, plugins = [] } = spec;
  // A specialist named `reviewer` makes the mandatory review. With a goal, it would also replace the default team.
  const reviewer = spec.goal ? {} : { reviewer: { type: "reviewer" } };
  const team = mapValues({ ...reviewer, ...specialists }, (each) => renameIn(each, specialists));
  return {
    ...spec,
    plugins: [...plugins, plugin],
    specialists: Object.keys(team).length ? team : undefined,
    tasks: tasks?.map((task) => renameIn(task, specialists)),
    check: check && renameChecks(check),
  };
}
