import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";
import { repository } from "./support/project.ts";

const LAYERS =
  `diagnostics text control spec secrets registry graph journal compile files loader sandbox workspace material git checkout landing model agent task verify reuse schedule supervisor review host run fanout evaluation views api cli`.split(
    " ",
  );

const packages = join(repository, "packages");
const sources = ["sdk", "plugins", "core"].flatMap((name) =>
  readdirSync(join(packages, name, "src"), { recursive: true })
    .filter((file) => /(?<!\.test|\.d)\.ts$/.test(file))
    .map((file) => join(name, "src", file)),
);
const textOf = (file) => readFileSync(join(packages, file), "utf8");
const codeOf = (file) => textOf(file).replace(/\/\*[\s\S]*?\*\/|^\s*\/\/.*/gm, "");
const importsOf = (file) =>
  [...textOf(file).matchAll(/(?:from|import\(?)\s*["`]([^"`]+)["`]/g)].map(([, specifier]) => specifier);

/** Why a file may not import something, if it may not. */
function objection(file, specifier) {
  const [from, , layer] = file.split(sep);
  if (specifier === "@wavework/sdk") return from === "sdk" ? "the SDK imports nothing of ours" : undefined;
  if (specifier.startsWith("@wavework/"))
    return from === "core" && layer === "api" ? undefined : "only api/ imports the plugins";
  if (!specifier.startsWith(".")) return undefined;
  const [to, , target] = relative(packages, join(packages, dirname(file), specifier)).split(sep);
  if (to !== from) return "packages import one another by name";
  const allowed = LAYERS.slice(0, LAYERS.indexOf(layer) + 1);
  return from === "core" && !allowed.includes(target) ? `${layer} comes before ${target}` : undefined;
}

test("each folder imports only those before it", () => {
  expect(objection(join("core", "src", "graph", "x.ts"), "../run/engine.ts")).toBe("graph comes before run");
  const faults = sources.flatMap((file) =>
    importsOf(file).flatMap((specifier) =>
      objection(file, specifier) ? [`${file} → ${specifier}: ${objection(file, specifier)}`] : [],
    ),
  );
  expect(sources.length).toBeGreaterThan(100);
  expect(faults).toEqual([]);
});

test("only cli/ prints or sets an exit code, and graph/ does no I/O", () => {
  const inFolder = (name) => (file) => file.startsWith(join("core", "src", name, sep));
  const printing = sources.filter((file) =>
    /console\.\w+\(|process\.(stdout|stderr|exitCode|exit\()/.test(textOf(file)),
  );
  expect(printing.filter((file) => !inFolder("cli")(file))).toEqual([]);
  expect(
    sources
      .filter(inFolder("graph"))
      .flatMap(importsOf)
      .filter((name) => /^node:(fs|child_process|http)/.test(name)),
  ).toEqual([]);
});

test("the core names a built-in subagent type or tool only where it picks defaults", () => {
  const names = /["'`](agent|researcher|executor|reviewer|fork|approval|acp|shell|edit|read_report|file_exists)["'`]/;
  // These are also ordinary keys of a spec, so only a comparison with a type's or a check's name counts.
  const compared = /\b(type|name)\s*[!=]==\s*"(spec|command|run|write|contains|matches)"/;
  // A text option of the kind "shell" is a trait, and an agent file names other programs' tools.
  const allowed = [
    "spec/defaults.ts",
    "spec/agent-tools.ts",
    "compile/compile-text-kind.ts",
    "registry/trait-faults.ts",
  ];
  const naming = sources
    .filter((file) => file.startsWith(join("core", "src")) && !file.includes("generated"))
    .filter((file) => names.test(codeOf(file)) || compared.test(codeOf(file)))
    .map((file) => relative(join("core", "src"), file));
  expect(naming.sort()).toEqual(allowed.sort());
});
