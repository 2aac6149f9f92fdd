// Writing the report of a small and of a large run, and showing its summary.
import { statSync } from "node:fs";
import { join } from "node:path";
import { chosen, medians, table } from "../support/figures.mjs";
import { toSpec } from "../support/graph.mjs";
import { timeCli } from "../support/process.mjs";
import { withProject } from "../support/project.mjs";
import { withServer } from "../support/server.mjs";
import { grid, upTo } from "../support/workloads.mjs";

const shapes = { "tasks-10": [2, 5], "tasks-1000": [20, 50], "tasks-10000": [200, 50] };

export default ({ runs, only }) =>
  withServer(async ({ env }) => {
    const rows = [];
    for (const [, [depth, width]] of chosen(shapes, only)) {
      await withProject({ "spec.yaml": toSpec(grid(depth, width, { parents: upTo(3) })) }, async (cwd) => {
        await timeCli(["run", "spec.yaml", "--quiet"], { cwd, env });
        const [report, show] = await medians(runs, [
          () => timeCli(["report", "-o", "report.html"], { cwd }),
          () => timeCli(["show"], { cwd }),
        ]);
        rows.push([
          depth * width,
          report.wallMs,
          report.rssMb,
          statSync(join(cwd, "report.html")).size / 1024,
          show.wallMs,
        ]);
      });
    }
    table(["Tasks", "report, ms", "Peak MiB", "File, KiB", "show, ms"], rows);
  });
