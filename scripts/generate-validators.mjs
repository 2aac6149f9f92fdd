// Compiles the schemas of spec/ into plain functions, so that no run pays for ajv's compiler.
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const folder = new URL("../packages/core/src/spec/", import.meta.url);
const require = createRequire(folder);
const { Ajv } = require("ajv");
const standaloneCode = require("ajv/dist/standalone");

async function importSchemas() {
  const { outputFiles } = await build({
    stdin: {
      contents: 'export * from "./schema.ts"; export * from "./meta-schema.ts";',
      resolveDir: fileURLToPath(folder),
    },
    bundle: true,
    format: "esm",
    write: false,
  });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`);
}

function validatorModule(described) {
  const json = JSON.stringify(described, (key, value) =>
    key === "description" && typeof value === "string" ? undefined : value,
  );
  const ajv = new Ajv({
    allErrors: true,
    verbose: true,
    messages: false,
    strict: false,
    code: { source: true, esm: true },
  });
  return `${standaloneCode(ajv, ajv.compile(JSON.parse(json)))}\nexport const schema = ${json};\n`;
}

export async function generateValidators() {
  const { spec, config, replies, metaSchema } = await importSchemas();
  const write = (name, text) => writeFileSync(new URL(`generated/${name}`, folder), text);
  mkdirSync(new URL("generated", folder), { recursive: true });
  for (const [name, schema] of Object.entries({ spec, config, replies, "meta-schema": metaSchema })) {
    write(`${name}.js`, validatorModule(schema));
    write(
      `${name}.d.ts`,
      'export const validate: import("ajv").ValidateFunction;\nexport const schema: Record<string, unknown>;\n',
    );
  }
  const forEditors = { $schema: "http://json-schema.org/draft-07/schema#", ...spec };
  write("editor-schema.ts", `export const editorSchema: object = ${JSON.stringify(forEditors)};\n`);
}
