// Shipped as dist/load-chunk.cjs. Compiling is most of a short run, so chunks are loaded with the code that V8
// compiled for them during the build. Node 20 has no such cache of its own. On any other Node, they load as usual.
const { existsSync, readFileSync } = require("node:fs");
const Module = require("node:module");
const { join, sep } = require("node:path");
const { Script } = require("node:vm");

// One file, since a run loads many chunks: a line of JSON with the places of each chunk's code and source, and then their bytes.
const cache = join(__dirname, `compiled-${process.version}-${process.platform}-${process.arch}.bin`);
const packed = existsSync(cache) ? readFileSync(cache) : Buffer.from("{}\n");
const compiled = packed.subarray(packed.indexOf("\n") + 1);
const places = JSON.parse(packed.toString("utf8", 0, packed.length - compiled.length));
const cachedDataOf = (name) => places[name] && compiled.subarray(places[name][0], places[name][1]);
const sourceOf = (name) => places[name] && compiled.toString("utf8", places[name][1], places[name][2]);
const wrapped = (source) => `(function (module, require, __filename) {${source}\n})`;
const scripts = new Map();

function load(name) {
  const file = __dirname + sep + name;
  if (require.cache[file]) return require.cache[file].exports;
  const source = sourceOf(name) ?? wrapped(readFileSync(file, "utf8"));
  // A script cannot use `import()`.
  if (!places[name] && source.includes("import(")) return require(file);

  const cachedData = cachedDataOf(name);
  const script = new Script(source, { filename: file, cachedData });
  scripts.set(name, script);
  const chunk = Object.assign(new Module(file), { filename: file, loaded: true });
  script.runInThisContext()(chunk, requireFromChunk, file);
  require.cache[file] = chunk;
  return chunk.exports;
}

const requireFromChunk = Object.assign((id) => (/^\.\/.*\.cjs$/.test(id) ? load(id.slice(2)) : require(id)), require);

module.exports = { load, cache, scripts, cachedNames: Object.keys(places), cachedDataOf, wrapped };
