// Writes a tiny Llama-architecture GGUF file with seeded random weights and a byte vocabulary.
// Its words are noise. It lets a real llama.cpp server run with no download, which checks the wire
// protocol (streaming, usage, JSON-schema grammars, context errors), never answer quality.
//
//   node random-gguf.mjs OUT.gguf
//   llama-server -m OUT.gguf --host 127.0.0.1 --port 8080 --jinja -c 32768
import { writeFileSync } from "node:fs";

const WIDTH = 64;
const FEED_FORWARD = 128;
const ALIGNMENT = 32;
const CHAT_TEMPLATE =
  "{% for m in messages %}{{ '<|im_start|>' + m['role'] + '\n' + m['content'] + '<|im_end|>\n' }}{% endfor %}" +
  "{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}";

const u32 = (n) => Buffer.from(Uint32Array.of(n).buffer);
const u64 = (n) => Buffer.from(BigUint64Array.of(BigInt(n)).buffer);
const f32 = (n) => Buffer.from(Float32Array.of(n).buffer);
const str = (s) => Buffer.concat([u64(Buffer.byteLength(s)), Buffer.from(s)]);
const pad = (b) => Buffer.concat([b, Buffer.alloc((ALIGNMENT - (b.length % ALIGNMENT)) % ALIGNMENT)]);

const UINT = { id: 4, write: u32 };
const INT = { id: 5, write: u32 };
const FLOAT = { id: 6, write: f32 };
const BOOL = { id: 7, write: (b) => Buffer.of(Number(b)) };
const STRING = { id: 8, write: str };
const listOf = (item) => ({
  id: 9,
  write: (values) => Buffer.concat([u32(item.id), u64(values.length), ...values.map(item.write)]),
});

const [NORMAL, UNKNOWN, CONTROL, BYTE] = [1, 2, 3, 6];
const hex = (n) => n.toString(16).toUpperCase().padStart(2, "0");
const vocabulary = [
  ["<unk>", UNKNOWN],
  ["<s>", CONTROL],
  ["<|im_end|>", CONTROL],
  ["<|im_start|>", CONTROL],
  ...Array.from({ length: 256 }, (_, n) => [`<0x${hex(n)}>`, BYTE]),
  ["\u2581", NORMAL],
  ...Array.from({ length: 94 }, (_, n) => [String.fromCharCode(33 + n), NORMAL]),
];

const metadata = [
  ["general.architecture", STRING, "llama"],
  ["llama.context_length", UINT, 32768],
  ["llama.embedding_length", UINT, WIDTH],
  ["llama.block_count", UINT, 1],
  ["llama.feed_forward_length", UINT, FEED_FORWARD],
  ["llama.attention.head_count", UINT, 2],
  ["llama.attention.layer_norm_rms_epsilon", FLOAT, 1e-5],
  ["tokenizer.ggml.model", STRING, "llama"],
  ["tokenizer.ggml.tokens", listOf(STRING), vocabulary.map(([text]) => text)],
  ["tokenizer.ggml.scores", listOf(FLOAT), vocabulary.map(() => 0)],
  ["tokenizer.ggml.token_type", listOf(INT), vocabulary.map(([, kind]) => kind)],
  ["tokenizer.ggml.add_space_prefix", BOOL, false],
  ["tokenizer.ggml.bos_token_id", UINT, 1],
  ["tokenizer.ggml.eos_token_id", UINT, 2],
  ["tokenizer.chat_template", STRING, CHAT_TEMPLATE],
];

let seed = 1;
function noise() {
  seed = (seed * 48271) % 2147483647;
  return (seed / 2147483647 - 0.5) * 0.02;
}
const one = () => 1;
// Column 0 of every embedding is 1, so column 0 of the output matrix is a bias per token. It keeps
// the text printable and makes strings, lists and replies end soon.
const embedding = (i) => (i % WIDTH === 0 ? 1 : noise());
const bias = ([text, kind]) => {
  if (text === "<|im_end|>") return 0.1;
  if (kind !== NORMAL) return -2;
  return '"]}'.includes(text) ? 0.2 : /[a-z\u2581]/.test(text) ? 0.15 : 0;
};
const output = (i) => (i % WIDTH === 0 ? bias(vocabulary[i / WIDTH]) : noise());

const tensors = [
  ["token_embd", [WIDTH, vocabulary.length], embedding],
  ["output_norm", [WIDTH], one],
  ["output", [WIDTH, vocabulary.length], output],
  ...["attn_norm", "ffn_norm"].map((name) => [`blk.0.${name}`, [WIDTH], one]),
  ...["q", "k", "v", "output"].map((name) => [`blk.0.attn_${name}`, [WIDTH, WIDTH], noise]),
  ...["gate", "up"].map((name) => [`blk.0.ffn_${name}`, [WIDTH, FEED_FORWARD], noise]),
  ["blk.0.ffn_down", [FEED_FORWARD, WIDTH], noise],
];

const header = [Buffer.from("GGUF"), u32(3), u64(tensors.length), u64(metadata.length)];
for (const [key, type, value] of metadata) header.push(str(key), u32(type.id), type.write(value));

const weights = [];
let offset = 0;
for (const [name, shape, valueAt] of tensors) {
  const length = shape.reduce((a, b) => a * b);
  const data = pad(Buffer.from(Float32Array.from({ length }, (_, i) => valueAt(i)).buffer));
  header.push(str(`${name}.weight`), u32(shape.length), ...shape.map(u64), u32(0), u64(offset));
  weights.push(data);
  offset += data.length;
}
writeFileSync(process.argv[2], Buffer.concat([pad(Buffer.concat(header)), ...weights]));
