// No Mac is involved: sandbox-exec, netstat and getconf are stand-ins, and the profile is read by a model of Seatbelt.
import * as fs from "node:fs";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { probeSandbox } from "../../packages/core/src/sandbox/sandbox.ts";
import { seatbeltOptions } from "../../packages/core/src/sandbox/seatbelt-profile.ts";
import { findProgram } from "../support/programs.ts";
import { project } from "../support/project.ts";
import { open, SANDBOX } from "../support/workspace.ts";
import { seatbeltModel } from "./seatbelt-model.ts";

const bwrap = findProgram("bwrap");

beforeEach(() => void vi.spyOn(process, "platform", "get").mockReturnValue("darwin"));
afterEach(() => void vi.restoreAllMocks());

const netstatOutput = (socket) => `Active Internet connections (including servers)
Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)
tcp4       0      0  192.0.2.14.52413       192.0.2.201.443        ESTABLISHED
tcp4       0      0  127.0.0.1.5432         *.*                    LISTEN
tcp6       0      0  ::1.6379               *.*                    LISTEN
tcp46      0      0  *.3306                 *.*                    LISTEN
udp4       0      0  *.5353                 *.*
udp4       0      0  *.*                    *.*
Active LOCAL (UNIX) domain sockets
Address          Type   Recv-Q Send-Q            Inode             Conn             Refs          Nextref Addr
73fb4ee211694060 stream      0      0                0 e34697b0abf475c1                0                0
 3fb4ee211694061 stream      0      0 e34697b0abf475c2                0                0                0 ${socket}`;

/** A home that holds a workspace, and the stand-ins. `enforce` is script that runs just before the command does. */
function mac(files = {}, { enforce = "", programs = {} } = {}) {
  const home = project({ "work/file": "", ...files });
  const machine = project({ "T/tmp.0lderThan1": "", "T/com.apple.something": "" });
  const scripts = {
    "sandbox-exec": `printf '%s\\0' "$@" > ${machine.path("args")}
      while [ "$1" != -- ]; do shift; done; shift
      ${enforce}
      exec "$@"`,
    netstat: `echo '${netstatOutput(home.path("work/old agent.sock"))}'`,
    getconf: `echo ${machine.path("T")}/`,
    ...programs,
  };
  for (const [name, script] of Object.entries(scripts)) {
    machine.write({ [`programs/${name}`]: `#!/bin/sh\n${script}\n` });
    fs.chmodSync(machine.path(`programs/${name}`), 0o755);
  }
  const env = { HOME: home.dir, PATH: `${machine.path("programs")}:${process.env.PATH}` };
  const opened = (sandbox = SANDBOX, folder = "work") => open(home.path(folder), { sandbox, env });
  const lastProfile = () => seatbeltModel(machine.read("args").split("\0"));
  return { home, machine, env, opened, lastProfile };
}

async function profileOf(files, sandbox) {
  const made = mac(files);
  const checkout = await made.opened(sandbox);
  const { stdout: temp } = await checkout.exec('printf "$TMPDIR"');
  return { ...made, checkout, temp, allows: made.lastProfile() };
}

describe("a command's folders", () => {
  test("its home has the toolchains and the writable folders, and none of the user's settings", async () => {
    const { opened, home } = mac({ ".gitconfig": "broken [", ".cargo/bin/tool": "", ".local/lib/data": "" });
    const { exec } = await opened({ network: false, writable: ["~/.npm", "~/.cargo/registry"] });
    const { stdout } = await exec("git init -q ~/new; rm -rf ~/new; echo kept > ~/.npm/a; ls -A ~; ls ~/.local/lib/");
    expect(stdout.trim().split("\n")).toEqual([".cargo", ".local", ".npm", "data"]);
    expect(home.read(".npm/a")).toBe("kept\n");
    expect(fs.readdirSync(home.path(".cargo/registry"))).toEqual([]);
  });

  test("its home and temporary folder are gone afterwards, and what they linked to is not", async () => {
    const { opened, home } = mac({ ".cargo/bin/tool": "kept" });
    const { exec } = await opened();
    const { stdout } = await exec('mkdir -p ~/go/a; chmod 500 ~/go; echo ~; mktemp; echo "$xcrun_db"');
    const [privateHome, tempFile, xcrunCache] = stdout.trim().split("\n");
    expect(fs.existsSync(privateHome)).toBe(false);
    expect(fs.existsSync(tempFile)).toBe(false);
    expect(xcrunCache).toBe(privateHome.replace(/home$/, "tmp/xcrun_db"));
    expect(home.read(".cargo/bin/tool")).toBe("kept");
  });

  test("it works on a whole copy, with the ignored files and no secrets", async () => {
    const { opened, home } = mac({ "work/.gitignore": "deps\n.env\n", "work/deps/a": "dep\n", "work/.env": "hush" });
    const { exec, path } = await opened();
    expect((await exec("pwd; cat deps/a .env; echo new > deps/a")).stdout).toBe(`${path("")}\ndep\n`);
    expect(home.read("work/deps/a")).toBe("dep\n");
  });

  test("its home is the one that its task names", async () => {
    const { exec } = await mac().opened();
    expect((await exec("echo ~", { env: { HOME: "/chosen" } })).stdout).toBe("/chosen\n");
  });
});

describe("the profile", () => {
  test("lets a command write only to its checkout and its own folders", async () => {
    const { allows, home, temp, checkout } = await profileOf({ "work/.git/HEAD": "", notes: "" });
    expect(allows("file-write-data", checkout.path("file"))).toBe(true);
    expect(allows("file-write-data", home.path("work/file"))).toBe(false);
    expect(allows("file-write-create", `${temp}/new`)).toBe(true);
    expect(allows("file-write-create", temp.replace(/tmp$/, "home/Library/Caches"))).toBe(true);
    expect(allows("file-write-data", home.path("work/.git/HEAD"))).toBe(false);
    expect(allows("file-write-data", home.path("notes"))).toBe(false);
    expect(allows("file-write-data", "/usr/local/bin/tool")).toBe(false);
  });

  test("hides secrets and the workspace's own files, but not its history", async () => {
    const files = {
      "work/.env": "",
      "work/.git/HEAD": "",
      "work/.git/objects/pack/a": "",
      ".ssh/id": "",
      ".cargo/credentials": "",
      notes: "",
    };
    const { allows, home } = await profileOf(files, { network: false, writable: ["~"] });
    for (const secret of [
      "work/file",
      "work/.env",
      "work/.git/HEAD",
      ".ssh/id",
      ".cargo/credentials",
      ".cache/wavework/checkouts/other",
    ]) {
      expect(allows("file-read-data", home.path(secret)), secret).toBe(false);
    }
    expect(allows("file-read-metadata", home.path(".cargo/credentials"))).toBe(false);
    expect(allows("file-read-data", home.path("work/.git/objects/pack/a"))).toBe(true);
    expect(allows("file-read-data", home.path(".cargo/bin/cargo"))).toBe(true);
  });

  test("opens mktemp's new names in the user's temporary folder, and nothing else there", async () => {
    const { allows, machine } = await profileOf();
    for (const name of ["tmp.Ab3dE6gH9j/file", "build.Ab3dE6gH", "build.XXXXXX.Ab3dE6gH"]) {
      expect(allows("file-write-create", machine.path(`T/${name}`)), name).toBe(true);
    }
    for (const name of ["tmp.0lderThan1", "com.apple.something", "xcrun_db"]) {
      expect(allows("file-write-data", machine.path(`T/${name}`)), name).toBe(false);
      expect(allows("file-read-data", machine.path(`T/${name}`)), name).toBe(false);
    }
  });

  test("leaves a temporary folder closed when it holds too many old names to list", async () => {
    const { opened, machine, lastProfile } = mac();
    machine.write(Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`T/tmp.0000000${at}`, ""])));
    await (await opened()).exec("true");
    expect(lastProfile()("file-write-create", machine.path("T/tmp.Ab3dE6gH9j"))).toBe(false);
  });

  test("opens /tmp, but for what was there before the run", () => {
    const view = { covered: ["/private/tmp"], shown: [], writable: ["/private/tmp/a/work"], hidden: [] };
    const temps = [{ folder: "/private/tmp", names: "[^/]+", taken: ["/private/tmp/a"] }];
    const allows = seatbeltModel(seatbeltOptions(view, "/scratch", { ports: [], sockets: [], temps }));
    expect(allows("file-write-create", "/private/tmp/sh-thd-1")).toBe(true);
    expect(allows("file-write-create", "/private/tmp/a/work/file")).toBe(true);
    expect(allows("file-write-create", "/private/tmp/a/file")).toBe(false);
    expect(allows("file-read-data", "/private/tmp/a/file")).toBe(false);
    expect(allows("file-write-mode", "/private/tmp")).toBe(false);
  });

  test("allows loopback, except the ports that were listening", async () => {
    const { allows } = await profileOf();
    for (const operation of ["network-bind", "network-inbound", "network-outbound"]) {
      expect(allows(operation, "localhost:52413"), operation).toBe(true);
    }
    for (const port of [5432, 6379, 3306, 5353]) expect(allows("network-outbound", `localhost:${port}`)).toBe(false);
    expect(allows("network-outbound", "example.com:443")).toBe(false);
    expect(allows("mach-lookup", "com.apple.SecurityServer")).toBe(false);
  });

  test("allows every address when the spec asks for the network", async () => {
    const { allows } = await profileOf({}, { network: true, writable: [] });
    expect(allows("network-outbound", "example.com:443")).toBe(true);
    expect(allows("network-outbound", "localhost:5432")).toBe(true);
  });

  test.each([false, true])("allows only a command's own Unix sockets, with network: %s", async (network) => {
    const { allows, home, temp, checkout } = await profileOf({ "work/old agent.sock": "" }, { network, writable: [] });
    for (const operation of ["network-bind", "network-outbound"]) {
      expect(allows(operation, `${temp}/tsx-501/1.pipe`), operation).toBe(true);
      expect(allows(operation, checkout.path("new.sock")), operation).toBe(true);
    }
    expect(allows("network-outbound", home.path("work/old agent.sock"))).toBe(false);
    expect(allows("network-outbound", "/private/var/run/docker.sock")).toBe(false);
  });

  test("allows a command's own terminals, and not the user's", async () => {
    const { allows } = await profileOf();
    for (const operation of ["file-read-data", "file-write-data", "file-ioctl"]) {
      expect(allows(operation, "/dev/ptmx"), operation).toBe(true);
      expect(allows(operation, "/dev/ttys004", "com.apple.sandbox.pty"), operation).toBe(true);
      expect(allows(operation, "/dev/ttys001"), operation).toBe(false);
    }
  });

  test("holds no path as text", async () => {
    const { machine, home } = await profileOf({ 'work/a") (allow default) ("/.env': "" });
    const [, profile] = machine.read("args").split("\0");
    expect(profile).not.toContain("allow default");
    expect(profile).not.toContain(home.dir);
  });
});

test("no command runs if the ports in use cannot be listed", async () => {
  const { opened, home } = mac({}, { programs: { netstat: "echo refused >&2; exit 1" } });
  const { stderr } = await (await opened()).exec("touch ran");
  expect(stderr).toContain("netstat cannot list the ports in use: refused");
  expect(fs.existsSync(home.path("work/ran"))).toBe(false);
});

describe("the probe", () => {
  const refusing = (pattern, message) => `case "$*" in ${pattern}) echo '${message}' >&2; exit 1;; esac`;
  const ownLoopback = `set -- ${bwrap} --unshare-user --unshare-net --dev-bind / / "$@"`;

  test.each([
    ["git", refusing("git*", "unable to access"), "git fails in the sandbox: unable to access"],
    ["listening", refusing("*listen*", "listen EPERM"), "cannot use a local port in the sandbox: listen EPERM"],
    ["closing the ports in use", "", "does not keep commands from this machine's own services"],
    ["starting", refusing("*", "sandbox_apply: refused"), "cannot start a sandbox: sandbox_apply: refused"],
  ])("fails when %s does", async (_, enforce, reason) => {
    expect((await probeSandbox(mac({}, { enforce }).env)).reason).toContain(reason);
  });

  test.skipIf(!bwrap)("passes when all of that works", async () => {
    expect(await probeSandbox(mac({}, { enforce: ownLoopback }).env)).toEqual({ works: true });
  });

  test.skipIf(!bwrap)("does not blame the sandbox for a git that works nowhere", async () => {
    const { env } = mac({}, { enforce: ownLoopback, programs: { git: "exit 1" } });
    expect(await probeSandbox(env)).toEqual({ works: true });
  });
});
