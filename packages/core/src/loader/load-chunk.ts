// Built as dist/load-chunk.cjs, through which every entry point loads the bundle. Compiling is most of a short run.
// Node's own compile cache saves a module before it has run, and so without the functions that V8 compiles on their
// first call. It is also a setting of the whole process, and Node 20 lacks it.
import { readFileSync } from "node:fs";
import Module from "node:module";
import { sep } from "node:path";
import { Script } from "node:vm";
import { openCodeCache } from "./code-cache.ts";

const CHUNK = /^\.\/.*\.cjs$/;
/** By then start-up is over, and V8 has not yet dropped the code that ran only once. */
const SAVE_AFTER_MS = 2000;

const cache = openCodeCache(`${__dirname} ${WAVEWORK_BUILD}`);
if (cache) {
  setTimeout(cache.save, SAVE_AFTER_MS).unref();
  process.once("exit", cache.save);
}

/** Runs a chunk once, as `require` would, and returns its exports. */
export function load(name: string): unknown {
  const file = __dirname + sep + name;
  const loaded = require.cache[file];
  if (loaded) return loaded.exports;
  const source = readFileSync(file, "utf8");
  // A cached script cannot use `import()`. Node loads such a chunk, and shares the others through `require.cache`.
  if (source.includes("import(")) return require(file);

  const wrapped = `(function (module, require, __filename) {${source}\n})`;
  const compile = (cachedData?: Buffer) => new Script(wrapped, { filename: file, cachedData });
  const script = cache ? cache.compile(name, source, compile) : compile();
  const chunk = Object.assign(new Module(file), { filename: file, loaded: true });
  script.runInThisContext()(chunk, requireFromChunk, file);
  require.cache[file] = chunk;
  return chunk.exports;
}

const requireFromChunk = Object.assign((id: string) => (CHUNK.test(id) ? load(id.slice(2)) : require(id)), require);
