import { chmodSync, existsSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { findProgram } from "../support/programs.ts";
import { project } from "../support/project.ts";
import { open, SANDBOX } from "../support/workspace.ts";

const [bash, bwrap] = ["bash", "bwrap"].map(findProgram);
const checked = (check, run = "echo report") => ({ tasks: [{ run, retries: 0, check: [{ run: check }] }] });
const runSpec = (spec, env) => project({ "spec.yaml": spec }, env).run("run spec.yaml");

describe.for([
  ["with bash", {}],
  ["with only sh", { PATH: "/no/such/folder" }],
])("%s", ([, env]) => {
  test("a task stops at the first command that fails", async () => {
    const p = project({ "spec.yaml": { tasks: [{ run: "(exit 7)\n: > later" }] } }, env);
    const { code, stderr } = await p.run("run spec.yaml");
    expect(code).toBe(1);
    expect(stderr).toContain("exit code 7");
    expect(existsSync(p.path("later"))).toBe(false);
  });

  test("a check fails on its first line, whatever its last would give", async () => {
    const { code, stderr } = await runSpec(checked("(exit 7)\necho lint ok"), env);
    expect(code).toBe(1);
    expect(stderr).toContain("exit code 7");
  });

  test("a check can go on after a failure with set +e", async () => {
    expect((await runSpec(checked("set +e\nfalse\necho ok"), env)).code).toBe(0);
  });

  test("a task's pipeline gives the code of its last command", async () => {
    expect((await runSpec({ tasks: [{ run: "false | echo last" }] }, env)).stdout).toBe("last\n");
  });

  test("a text that begins with a dash is a command, not an option", async () => {
    expect((await runSpec({ tasks: [{ run: "-x || echo ran" }] }, env)).stdout).toBe("ran\n");
  });
});

describe.skipIf(!bash)("bash", () => {
  const LONG_REPORT = "seq 200000";

  test("runs a task's text", async () => {
    const { stdout } = await runSpec({ tasks: [{ run: "set -o pipefail\nwords=(a b)\necho $0 {1..2}" }] });
    expect(stdout).toBe("bash 1 2\n");
  });

  test.each([
    ["a task's", checked("(exit 7) | cat")],
    ["the spec's", { tasks: [{ run: "echo report" }], check: [{ run: "(exit 7) | cat" }] }],
  ])("fails %s check when any command of a pipeline fails", async (_, spec) => {
    const { code, stderr } = await runSpec(spec);
    expect(code).toBe(1);
    expect(stderr).toContain("exit code 7");
  });

  test.each(["true", "echo a | cat", "grep -q 1", "head -n 1"])(
    "passes the check `%s`, which leaves a long report unread",
    async (check) => {
      expect((await runSpec(checked(check, LONG_REPORT))).code).toBe(0);
    },
  );

  test("explains a check that fails on a broken pipe", async () => {
    const p = project({ "spec.yaml": checked("cat | head -n 1", LONG_REPORT) });
    const { code, stdout } = await p.run("run spec.yaml --json");
    expect(code).toBe(1);
    expect(stdout).toContain("stops reading early");
  });

  test("takes no start-up file, option or function from the runner", async () => {
    const home = project(Object.fromEntries([".bashrc", ".bash_profile", "start"].map((name) => [name, "echo rc"])));
    const env = {
      HOME: home.dir,
      BASH_ENV: home.path("start"),
      SHELLOPTS: "noexec",
      "BASH_FUNC_cat%%": "() { echo function; }",
      // With nowhere to put a file, standard input is a socket, which bash takes for a remote login.
      TMPDIR: home.path("missing"),
    };
    expect((await runSpec({ tasks: [{ run: "cat", stdin: "input" }] }, env)).stdout).toBe("input\n");
  });

  test("runs a model's shell, which goes on after a failure", async () => {
    const { as } = await open(project().dir);
    const result = await as("work").call("shell", { command: "false; echo $? {a,b}; false | true" });
    expect(result).toBe("Exit code 0\n1 a b");
  });

  test("is never taken from a writer's workspace", async () => {
    const p = project({ "bin/bash": "#!/bin/sh\necho planted" });
    chmodSync(p.path("bin/bash"), 0o755);
    const { exec } = await open(p.dir, { env: { PATH: `${p.path("bin")}:${process.env.PATH}` } });
    expect((await exec("echo real")).stdout).toBe("real\n");
  });

  test.skipIf(!bwrap)("is found in the sandbox when the PATH has only a link to it", async () => {
    const home = project({ "kits/shell/bash": `#!/bin/sh\necho own; exec ${bash} "$@"`, "links/keep": "" });
    chmodSync(home.path("kits/shell/bash"), 0o755);
    symlinkSync(home.path("kits/shell/bash"), home.path("links/bash"));
    const env = { HOME: home.dir, PATH: `${home.path("links")}:${process.env.PATH}` };
    const { exec } = await open(project().dir, { sandbox: SANDBOX, env });
    expect((await exec("echo ran")).stdout).toBe("own\nran\n");
  });
});
