import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "../support/programs.ts";

const bwrap = findProgram("bwrap");

/** Only these programs are on a job's PATH, so it can reach no real sudo, apt-get or sysctl. */
function barePath({ path }, extra = []) {
  mkdirSync(path("bin"), { recursive: true });
  for (const name of ["bash", "sh", "tar", "cksum", "cut", "ln", ...extra])
    symlinkSync(findProgram(name), path(`bin/${name}`));
  return path("bin");
}

const writer = { tasks: [{ id: "fix", specialist: "executor", prompt: "Look.", check: [{ run: "exit 0" }] }] };

export function machineCases(checkout) {
  const { job, actionPath } = checkout;

  test("the build leaves the action's folder and the job's environment alone", () => {
    expect(checkout.first).toMatchObject({ exported: "", outputs: { status: "done" } });
    expect(readdirSync(actionPath)).not.toContain("node_modules");
    expect(readdirSync(actionPath)).not.toContain("dist");
    expect(existsSync(join(actionPath, "packages/core/src/spec/generated"))).toBe(false);
  });

  test("an old Node stays the job's own, while Wavework takes one from the tool cache", async () => {
    const workspace = job({
      "spec.yaml": { tasks: [{ run: "node -v" }] },
      "bin/node": '#!/bin/sh\n[ "$1" != -v ] || echo v16\n',
    });
    const env = { PATH: barePath(workspace), RUNNER_TOOL_CACHE: workspace.path("cache") };
    const without = await workspace.next(env).use({ spec: "spec.yaml" });
    expect(without).toMatchObject({ code: 2, outputs: { status: "failed" } });
    expect(without.commands[0].data).toContain("actions/setup-node");

    mkdirSync(workspace.path("cache/node/24.0.0/x64/bin"), { recursive: true });
    symlinkSync(process.execPath, workspace.path("cache/node/24.0.0/x64/bin/node"));
    expect((await workspace.next(env).use({ spec: "spec.yaml" })).outputs.output).toBe("v16");
  });

  /** Runs a spec where bubblewrap is missing, and fails once installed until a stand-in for sudo has run sysctl. */
  async function withoutSandbox(spec, environment, given = {}) {
    const machine = job({
      "bin/sudo": `#!/bin/sh
        echo "$*" >>"$MACHINE/asked"
        case "$*" in *install*) ln -s "$MACHINE/bin/restricted" "$MACHINE/bin/bwrap";; *sysctl*) ln -sf "${bwrap}" "$MACHINE/bin/bwrap";; esac`,
      "bin/restricted": "#!/bin/sh\nexit 1\n",
      asked: "",
    });
    const env = { PATH: barePath(machine, ["node", "git"]), MACHINE: machine.dir, RUNNER_ENVIRONMENT: environment };
    const { use } = job({ "spec.yaml": spec, "replies.yaml": { tasks: { fix: ["Fine."] } } }, env);
    const step = () => use({ args: "--replies replies.yaml", ...given });
    return { ...(await step()), again: step, asked: () => machine.read("asked") };
  }

  test.skipIf(!bwrap).each([
    ["github-hosted", {}],
    ["self-hosted", { "prepare-sandbox": "true" }],
  ])("a writer gets its sandbox on a %s runner with %j, once", async (environment, given) => {
    const { code, stderr, again, asked } = await withoutSandbox(writer, environment, given);
    expect(code, stderr).toBe(0);
    expect((await again()).code).toBe(0);
    expect(asked()).toMatch(/^-n apt-get install .*bubblewrap\n-n sysctl .*unprivileged_userns=0\n$/);
  });

  test.each([
    ["a self-hosted runner", writer, "self-hosted", {}, 2],
    ["a runner that says no", writer, "github-hosted", { "prepare-sandbox": "false" }, 2],
    [
      "a spec with no writer",
      { tasks: [{ id: "fix", specialist: "researcher", prompt: "Look." }] },
      "github-hosted",
      {},
      0,
    ],
  ])("nothing is changed for %s", async (_, spec, environment, given, exit) => {
    const { code, stderr, asked } = await withoutSandbox(spec, environment, given);
    expect(code).toEqual(exit);
    expect(asked()).toBe("");
    expect(stderr.includes("install bubblewrap")).toBe(exit === 2);
  });
}
