// Built as dist/load-chunk.cjs, through which every entry point loads the bundle. Compiling is most of a short run.
// Node's own compile cache saves a module before it has run, and so without the functions that V8 compiles on their
// first call. It is also a setting of the whole process, and Node 20 lacks it.
import { readFileSync } from "node:fs";
import Module from "node:module";
import { sep } from "node:path";
import { Script } from "node:vm";
import { openCodeCache } from "./code-cache.ts";

/** The build supplies these: a hash of the bundle, and the chunks that use `import()`. */
declare const WAVEWORK_BUILD: string;
declare const WAVEWORK_IMPORTING_CHUNKS: string[];

const CHUNK = /^\.\/.*\.cjs$/;
/** By then start-up is over, and V8 has not yet dropped the code that ran only once. */
const SAVE_AFTER_MS = 2000;

const cache = openCodeCache(`${__dirname} ${WAVEWORK_BUILD}`);
if (cache) {
  setTimeout(cache.save, SAVE_AFTER_MS).unref();
  process.once("exit", cache.save);
}

/** What each id has given. A short run asks a thousand times. */
const required = new Map<string, unknown>();

/** The `require` of chunks and entry points. */
export function load(id: string): unknown {
  if (!required.has(id)) required.set(id, CHUNK.test(id) ? loadChunk(id.slice("./".length)) : require(id));
  return required.get(id);
}

function loadChunk(name: string): unknown {
  const file = __dirname + sep + name;
  // A cached script cannot use `import()`. Node loads such a chunk, and shares the others through `require.cache`.
  if (require.cache[file] || WAVEWORK_IMPORTING_CHUNKS.includes(name)) return require(file);

  const source = readFileSync(file, "utf8");
  const wrapped = `(function (exports, require, module, __filename, __dirname) {${source}\n})`;
  const compile = (cachedData?: Buffer) => new Script(wrapped, { filename: file, cachedData });
  const script = cache ? cache.compile(name, source, compile) : compile();
  const chunk = Object.assign(new Module(file), { filename: file, loaded: true });
  script.runInThisContext()(chunk.exports, requireFromChunk, chunk, file, __dirname);
  require.cache[file] = chunk;
  return chunk.exports;
}

const requireFromChunk = Object.assign(load, require);
