// The packed tarball, installed in an empty project, against the peers as their drivers need them.
import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { installPeer } from "../peers/contenders.mjs";
import { ratio, table } from "../support/figures.mjs";
import { repository, withProject } from "../support/project.mjs";

const npm = (cwd, ...args) => execFileSync("npm", [...args, "--loglevel=error"], { cwd, encoding: "utf8" });

function weigh(folder) {
  const paths = readdirSync(folder, { recursive: true });
  const files = paths.map((path) => lstatSync(join(folder, path))).filter((entry) => entry.isFile());
  return {
    mb: files.reduce((sum, { size }) => sum + size, 0) / 1e6,
    files: files.length,
    toCompile: paths.filter((path) => path.endsWith("binding.gyp")).length,
  };
}

export default () =>
  withProject({ "package.json": "{}" }, (dir) => {
    npm(repository, "pack", "--pack-destination", dir);
    const tarball = readdirSync(dir).find((name) => name.endsWith(".tgz"));
    npm(dir, "install", "--no-audit", "--no-fund", `./${tarball}`);
    const sizes = {
      Wavework: weigh(join(dir, "node_modules")),
      GraphAI: weigh(installPeer("graphai")),
      "LangGraph.js": weigh(installPeer("langgraph")),
    };
    table(
      ["Installed", "MB", "Files", "Addons to compile", "÷ LangGraph.js (≤ 0.5)"],
      Object.entries(sizes).map(([name, { mb, files, toCompile }]) => {
        const share = name === "Wavework" ? ratio(mb, sizes["LangGraph.js"].mb, 0.5) : "";
        return [name, mb.toFixed(1), files, toCompile, share];
      }),
    );
  });
