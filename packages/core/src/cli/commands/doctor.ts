import { load, loadOptions } from "../../api/load.ts";
import { inOneLine, Refusal } from "../../diagnostics/diagnostic.ts";
import type { Program } from "../../graph/program.ts";
import { realWorkspace } from "../../host/engine.ts";
import { createToolResolver } from "../../host/equipment.ts";
import { needsOf, programsIn } from "../../host/needs.ts";
import { unsetVariables } from "../../host/preflight.ts";
import { secretsOf } from "../../host/spec-secrets.ts";
import { createRoutes } from "../../model/routes.ts";
import { reviewerTiers } from "../../review/pick-reviewer.ts";
import { createRedactor } from "../../secrets/redactor.ts";
import { shownPath } from "../../spec/read-text.ts";
import { counted } from "../../views/format.ts";
import { paintFor } from "../../views/terminal.ts";
import { type Finding, findingText, ok, problem } from "../doctor/finding.ts";
import { checkTiers } from "../doctor/models.ts";
import { loadProject } from "../doctor/project.ts";
import { checkEquipment, checkGit, checkSandbox, checkServers } from "../doctor/tools.ts";
import type { RunFlags } from "../flags.ts";
import { colorfulStdout, print } from "../output.ts";

const { env } = process;

export default async function doctor(spec: string | undefined, flags: RunFlags): Promise<number> {
  const color = colorfulStdout;
  const root = realWorkspace(flags.workspace);
  const findings = [checkNode()];
  try {
    const program = await (spec === undefined ? loadProject(root, loadOptions(flags)) : load(spec, flags));
    findings.push(
      ok(program.config ? `config: ${shownPath(program.config.file)}` : "no config file: the defaults apply"),
    );
    if (spec !== undefined) findings.push(ok(`${spec} is valid`));
    findings.push(...(await examine(program, root, spec === undefined)));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // A diagnostic's source line is left out, because the line may hold a key.
    const { redact } = createRedactor(env);
    for (const { fix, ...fault } of error.diagnostics) findings.push(problem(redact(inOneLine(fault)), fix));
  }

  // Tiers that share a provider, and specs that share a server, find the same things.
  const distinct = findings.filter((each, at) => findings.findIndex(({ message }) => message === each.message) === at);
  const problems = distinct.filter(({ level }) => level === "problem").length;
  const passed = distinct.some(({ doubt }) => doubt)
    ? "No problem found, but a server's address is in doubt."
    : "Ready to run.";
  const verdict = problems ? `${counted(problems, "problem")} to fix.` : passed;
  print([...distinct.map((each) => findingText(each, paintFor(color))), "", verdict].join("\n"));
  return problems ? 2 : 0;
}

function checkNode(): Finding {
  const { node } = process.versions;
  const [major = 0, minor = 0] = node.split(".").map(Number);
  const supported = major > 20 || (major === 20 && minor >= 19);
  return supported ? ok(`Node ${node}`) : problem(`Node ${node} is too old`, "install Node 20.19 or later");
}

/** Checks what a run would need, or with `everyTier` what any run might. No finding holds a secret. */
async function examine(program: Program, root: string, everyTier: boolean): Promise<Finding[]> {
  const all = programsIn(program).map(needsOf);
  const checks = { routes: createRoutes(env, false), env, listings: new Map() };
  const toolResolver = createToolResolver({ cwd: root, env });
  try {
    const servers = (await Promise.all(all.map((needs) => checkServers(needs.program, toolResolver, env)))).flat();
    const started = servers.every(({ level }) => level === "ok");
    const { writer, faults } = started ? await checkEquipment(all, toolResolver) : { writer: false, faults: [] };
    const reviewed = writer || all.some((needs) => needs.program.review === "always");
    const ofReview = reviewed ? reviewerTiers(program) : [];
    const otherTiers = everyTier ? Object.keys(program.tiers) : ofReview;
    const findings = await Promise.all([
      ...all.map((needs) => checkTiers(needs.program, needs.tiers, checks)),
      checkTiers(program, otherTiers, checks),
      // The servers' variables are reported with the servers.
      all
        .flatMap((needs) => unsetVariables({ ...needs, specialists: new Set() }, env))
        .map(({ message, fix }) => problem(message, fix)),
      servers,
      faults,
      checkGit(env, root, writer),
      checkSandbox(env, writer && all.some(({ sandboxedCommands }) => sandboxedCommands)),
    ]);

    const { redact } = createRedactor(env, secretsOf(all, env, checks.routes));
    return findings.flat().map((each) => ({ ...each, message: redact(each.message), fix: redact(each.fix ?? "") }));
  } finally {
    await toolResolver.close();
  }
}
