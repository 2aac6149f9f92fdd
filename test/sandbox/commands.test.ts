import * as fs from "node:fs";
import { createServer } from "node:net";
import { dirname } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { probeSandbox } from "../../packages/core/src/sandbox/sandbox.ts";
import { serve } from "../support/model-server.ts";
import { findProgram } from "../support/programs.ts";
import { project } from "../support/project.ts";
import { commitAll, git, open, SANDBOX, sleeper } from "../support/workspace.ts";

const bwrap = findProgram("bwrap");

describe.for([
  ["with no sandbox", undefined],
  ["in the sandbox", SANDBOX],
])("%s", ([, sandbox]) => {
  const it = test.skipIf(sandbox && !bwrap);
  const opened = async (files = {}, options = {}) => {
    const p = project(files);
    return { ...p, ...(await open(p.dir, { sandbox, ...options })) };
  };

  it("a command gets its input and the allow-listed environment, and gives its output and code", async () => {
    const env = { OPENAI_API_KEY: "k", GITHUB_ENV: "/e", INPUT_SPEC: "s", SSH_AUTH_SOCK: "/s", LANG: "C" };
    const { exec } = await opened({}, { env });
    const { code, stdout, stderr } = await exec("cat >&2; env; exit 3", { stdin: "é\n", env: { ADDED: "$(yes)" } });
    expect({ code, stderr }).toEqual({ code: 3, stderr: "é\n" });
    expect(stdout.split("\n")).toEqual(expect.arrayContaining(["LANG=C", "ADDED=$(yes)"]));
    expect(stdout).not.toMatch(/OPENAI|GITHUB|INPUT_|SSH_/);
    expect(await exec(["printf", "%s", "$HOME; `x`"], { stdin: "x".repeat(1e6) })).toMatchObject({
      stdout: "$HOME; `x`",
    });
  });

  it("a command can open its streams by name, and never gets another's output", async () => {
    const { exec } = await opened();
    const echo = (stdin) => exec("cat /dev/stdin > /dev/stdout; echo note > /dev/stderr", { stdin });
    for (const round of ["first", "second"]) {
      const inputs = Array.from({ length: 6 }, (_, at) => `${round} ${at}`.repeat(20_000));
      expect(await Promise.all(inputs.map(echo))).toEqual(
        inputs.map((stdout) => ({ code: 0, stdout, stderr: "note\n" })),
      );
    }
  });

  it("a command that cannot start says why", async () => {
    const { exec } = await opened();
    expect(await exec(["no-such-thing"])).toMatchObject({
      code: 127,
      stderr: expect.stringContaining("no-such-thing: no such program was found"),
    });
    expect((await exec("true", { env: { BIG: "x".repeat(3e6) } })).stderr).toContain("pass large text by stdin");
    expect((await exec(["echo", "a\0b"])).stderr).toContain("NUL");
  });

  it("background children neither outlive a command nor hang it", async () => {
    const { exec } = await opened();
    const child = sleeper();
    expect(await exec(`${child.command} & echo done`)).toMatchObject({ code: 0, stdout: "done\n" });
    expect(child.count()).toBe(0);
  });

  it("an abort terminates first, and then kills what is left", async () => {
    const p = project();
    const workspace = await open(p.dir, { sandbox });
    const child = sleeper();
    const abort = new AbortController();
    const command = `(trap '' TERM; ${child.command}) & trap 'echo tidy > bye' TERM; ${child.command} & wait; wait`;
    const ran = workspace.execUntil(command, abort.signal);
    await vi.waitUntil(() => child.count() === 2, 30_000);
    abort.abort(new Error("enough"));
    await expect(ran).rejects.toThrow("enough");
    expect(child.count()).toBe(0);
    expect(workspace.read("bye")).toBe("tidy\n");
  });

  it("an abort terminates first even if the runner has been busy since the command began", async () => {
    const p = project();
    const workspace = await open(p.dir, { sandbox });
    await workspace.exec("true");
    const child = sleeper();
    const abort = new AbortController();
    const ran = workspace.execUntil(`trap 'echo tidy > bye' TERM; ${child.command} & wait`, abort.signal);
    // Awaiting nothing lets the command start, and keeps the event loop from reading anything.
    for (const deadline = Date.now() + 30_000; child.count() === 0 && Date.now() < deadline; ) await undefined;
    abort.abort(new Error("enough"));
    await expect(ran).rejects.toThrow("enough");
    expect(workspace.read("bye")).toBe("tidy\n");
  });

  it("a timeout or endless output ends a command", async () => {
    const { exec } = await opened();
    const child = sleeper();
    expect(await exec(`${child.command} & wait`, { timeoutMs: 100 })).toMatchObject({ killed: "timeout", code: 143 });
    expect(child.count()).toBe(0);
    const { killed, stdout } = await exec("yes");
    expect(killed).toBe("too much output");
    expect(stdout.length).toEqual(16 * 1024 * 1024);
  });

  it("output that is not UTF-8 is marked", async () => {
    const { exec } = await opened();
    expect((await exec(["printf", "caf\\351 noir"])).notText).toBe(true);
    expect((await exec(["printf", "caf\\303"])).notText).toBe(true);
    expect((await exec("echo text | gzip")).notText).toBe(true);
  });

  it("a byte-order mark and a real U+FFFD are text, whatever is on standard error", async () => {
    const { exec } = await opened();
    const result = await exec("cat; printf '\\351' >&2", { stdin: "\ufeffa\ufffd" });
    expect(result.stdout).toBe("\ufeffa\ufffd");
    expect(result.notText).toBeUndefined();
  });

  it("text that the output limit cuts in the middle of a character is still text", async () => {
    const { exec } = await opened();
    const result = await exec("yes é");
    expect(result.stdout.at(-1)).toBe("\ufffd");
    expect(result.notText).toBeUndefined();
  });
});

describe.skipIf(!bwrap)("the sandbox", () => {
  test("is probed by running it, and the fix is named", async () => {
    expect(await probeSandbox(process.env)).toEqual({ works: true });
    const p = project({ bwrap: "#!/bin/sh\necho 'bwrap: loopback: Failed RTM_NEWADDR' >&2; exit 1\n" });
    expect((await probeSandbox({ PATH: p.path("none") })).fix).toContain("install bubblewrap");
    fs.chmodSync(p.path("bwrap"), 0o755);
    const { reason, fix } = await probeSandbox({ PATH: p.dir });
    expect(reason).toContain("RTM_NEWADDR");
    expect(fix).toContain("apparmor_restrict_unprivileged_userns");
  });

  test("is tried with git and a local port by doctor, which a run on Linux does not wait for", async () => {
    const kit = project({
      bwrap: `#!/bin/sh\ncase "$*" in *"git init"*) echo 'no git here' >&2; exit 1;; esac\nexec ${bwrap} "$@"`,
    });
    fs.chmodSync(kit.path("bwrap"), 0o755);
    const env = { PATH: `${kit.dir}:${process.env.PATH}` };
    const { stdout } = await project({ "spec.yaml": { tasks: [{ run: "true" }] } }, env).run("doctor spec.yaml");
    expect(stdout).toContain("git fails in the sandbox: no git here");
    expect(await probeSandbox(env)).toEqual({ works: true });
  });

  test("lets a command write only to its checkout and the writable folders", async () => {
    const p = project({ "home/work/a": "", "home/notes": "mine", "other/file": "mine" });
    const sandbox = { network: false, writable: ["~/cache"] };
    const { exec, read } = await open(p.path("home/work"), { sandbox, env: { HOME: p.path("home") } });
    await exec("set +e; for file in a ~/cache/b ~/notes ../../other/file; do echo new > $file; done");
    expect(["home/work/a", "home/cache/b", "home/notes", "other/file"].map(p.read)).toEqual([
      "",
      "new\n",
      "mine",
      "mine",
    ]);
    expect(read("a")).toBe("new\n");
    expect((await exec("test -w /usr || test -w /etc || echo read-only; echo temp > $(mktemp)")).stdout).toBe(
      "read-only\n",
    );
  });

  test("hides .env files, .wavework, credentials and other processes", async () => {
    const secrets = ["work/.env", "work/app/.env.local", ".ssh/id", ".cargo/credentials.toml", ".any/token", "shared"];
    const p = project({ ...Object.fromEntries(secrets.map((name) => [name, "hush"])), "work/.env.example": "sample" });
    fs.symlinkSync("../../shared", p.path("work/app/.env"));
    const { exec } = await open(p.path("work"), { sandbox: SANDBOX, env: { HOME: p.dir } });
    await exec("mkdir node_modules; mv app node_modules");
    const { stdout } = await exec(
      `set +e; grep -rs hush ~; cat .env.example; ls -A .wavework; cat /proc/${process.pid}/comm`,
    );
    expect(stdout).toBe("sample");
    await exec("echo x > .env");
    expect(p.read("work/.env")).toBe("hush");
  });

  test("hides credentials when the workspace is the home folder", async () => {
    const p = project({ ".aws/credentials": "hush", notes: "hush" });
    const { exec } = await open(p.dir, { sandbox: SANDBOX, env: { HOME: p.dir } });
    expect((await exec("grep -rl hush .")).stdout).toBe("./notes\n");
  });

  test("has no network unless asked, and no sockets either way", async () => {
    const { port } = new URL(await serve((_, response) => response.end()));
    const p = project();
    const socket = createServer((client) => client.end()).listen(p.path("agent.sock"));
    onTestFinished(() => void socket.close());
    const connect = (to) => ["node", "-e", `require("net").connect(${to}, () => process.exit(0))`];
    for (const network of [false, true]) {
      const { exec } = await open(project().dir, { sandbox: { network, writable: [p.dir] } });
      expect((await exec(connect(`${port}, "127.0.0.1"`))).code).toBe(network ? 0 : 1);
      expect((await exec(connect(`"${p.path("agent.sock")}"`))).code).toBe(1);
    }
  });

  test.each(["repo", "repo/sub", "linked"])("runs npm test, git and home-folder tools, in %s", async (where) => {
    const manifest = JSON.stringify({ scripts: { test: "tool" } });
    const files = { "repo/package.json": manifest, "repo/sub/package.json": manifest, "repo/other/.env": "hush" };
    const p = project({
      ...files,
      "repo/.gitignore": ".env\n",
      "kit/bin/tool": "#!/bin/sh\ncat ~/kit/data",
      "kit/data": "passed",
    });
    fs.chmodSync(p.path("kit/bin/tool"), 0o755);
    commitAll(p.path("repo"));
    git(p.path("repo"), "worktree add -q ../linked");
    const env = { HOME: p.dir, PATH: `${p.path("kit/bin")}:${dirname(process.execPath)}:${process.env.PATH}` };
    const { exec } = await open(p.path(where), { sandbox: SANDBOX, env });
    const { code, stdout } = await exec("npm test && echo >> package.json && git status --short && git diff");
    expect(code).toBe(0);
    expect(stdout).toMatch(/passed M package.json\ndiff --git/);
    const head = git(p.path(where), "rev-parse HEAD");
    expect(await exec("git stash -q && git stash pop -q && git commit -qam x && git log --format=%s")).toMatchObject({
      code: 0,
      stdout: "x\nfirst\n",
    });
    expect(git(p.path(where), "rev-parse HEAD")).toBe(head);
    expect((await exec("grep -rs hush ~")).stdout).toBe("");
  });

  test("is never taken from the workspace", async () => {
    const p = project();
    const { exec } = await open(p.dir, { sandbox: SANDBOX, env: { PATH: `${p.path("bin")}:${process.env.PATH}` } });
    await exec("mkdir bin; printf '#!/bin/sh\\necho planted' > bin/bwrap; chmod +x bin/bwrap");
    expect((await exec("echo real")).stdout).toBe("real\n");
  });
});
