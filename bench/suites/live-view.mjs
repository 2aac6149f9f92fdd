// What showing progress costs a 1,000-task run. Every case runs in a pseudo-terminal, which `script` provides.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { chosen, medians, now, ratio, table } from "../support/figures.mjs";
import { toSpec } from "../support/graph.mjs";
import { cli, withProject } from "../support/project.mjs";
import { withServer } from "../support/server.mjs";
import { grid, upTo } from "../support/workloads.mjs";

/** Milliseconds a reply. With instant ones, a quick machine ends the run before the first frame is due. */
const latencies = { instant: 0, "20-ms": 20, "100-ms": 100 };
const QUIET = { flags: "--quiet", TERM: "xterm-256color" };
const PLAIN = { flags: "", TERM: "dumb" };
const LIVE = { flags: "", TERM: "xterm-256color" };

async function inTerminal({ flags, TERM }, cwd, env) {
  const command = `stty cols 120 rows 40; exec "$NODE" "$CLI" run spec.yaml ${flags} > result.txt`;
  const args =
    process.platform === "darwin" ? ["-q", "/dev/null", "sh", "-c", command] : ["-qec", command, "/dev/null"];
  const began = now();
  const { stdout } = await promisify(execFile)("script", args, {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd, NODE: process.execPath, CLI: cli, TERM, ...env },
    maxBuffer: 2 ** 26,
  });
  return { wallMs: now() - began, frames: stdout.split("/1,000 tasks").length - 1 };
}

export default ({ runs, only }) =>
  withServer(async ({ env }) => {
    const rows = [];
    for (const [name, ms] of chosen(latencies, only)) {
      const spec = toSpec(grid(20, 50, { parents: upTo(3), latency: () => ms }));
      const [quiet, plain, live] = await withProject({ "spec.yaml": spec }, (cwd) =>
        medians(
          runs,
          [QUIET, PLAIN, LIVE].map((way) => () => inTerminal(way, cwd, env)),
        ),
      );
      if (ms >= 100 && !live.frames) throw new Error("the live view drew nothing");
      rows.push([name, quiet.wallMs, plain.wallMs, live.wallMs, live.frames, ratio(live.wallMs, quiet.wallMs, 1.1)]);
    }
    table(["Replies", "--quiet, ms", "Plain lines, ms", "Live view, ms", "Frames", "Live ÷ quiet (≤ 1.10)"], rows);
  });
