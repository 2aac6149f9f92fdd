// Each step on a session's shared state is one script, so that it happens whole or not at all.
import type { Redis } from "ioredis";
import { keysOf, WORKER_KEY } from "./redis.ts";

const PRELUDE = `
local batch, log, owners, holds = unpack(KEYS)
if redis.call("EXISTS", batch) == 0 then return false end
local function alive(token) return redis.call("EXISTS", "${WORKER_KEY}" .. string.match(token, "^[^ ]+")) == 1 end
local function publish(row, kind, text)
  redis.call("XADD", log, redis.call("HINCRBY", batch, "entries", 1) .. "-0", kind, text, "row", row)
end
`;

const SCRIPTS = {
  /**
   * Makes a worker the row's only writer, and returns what earlier owners journalled. Returns null if the row is not
   * to run, and 0 while its owner is still at work on it.
   */
  claim: `
local row, token = unpack(ARGV)
if redis.call("HEXISTS", batch, "halt") == 1 or redis.call("HEXISTS", batch, "ended:" .. row) == 1 then return false end
local owner = redis.call("HGET", owners, row)
if owner and owner ~= token then
  local inHand = redis.call("GET", "${WORKER_KEY}" .. string.match(owner, "^[^ ]+")) or ""
  if string.find(inHand, '"' .. owner .. '"', 1, true) then return 0 end
end
redis.call("HSET", owners, row, token)
local kept = {}
for part = 1, tonumber(redis.call("HGET", batch, "parts:" .. row) or 0) do
  kept[part] = redis.call("HGET", batch, "part:" .. row .. ":" .. part)
end
return kept`,

  /** Parts are numbered, so that one sent again after a lost connection is kept once. */
  keep: `
local row, token, part, text = unpack(ARGV)
if redis.call("HGET", owners, row) ~= token then return false end
if redis.call("HSETNX", batch, "part:" .. row .. ":" .. part, text) == 0 then return 1 end
redis.call("HSET", batch, "parts:" .. row, part)
publish(row, "events", text)
return 1`,

  /** Releases the row, with its result if it has one. */
  end: `
local row, token, result = unpack(ARGV)
if redis.call("HGET", owners, row) ~= token then return false end
redis.call("HDEL", owners, row)
if result == "" then return 1 end
for part = 1, tonumber(redis.call("HGET", batch, "parts:" .. row) or 0) do
  redis.call("HDEL", batch, "part:" .. row .. ":" .. part)
end
redis.call("HDEL", batch, "parts:" .. row)
redis.call("HSET", batch, "ended:" .. row, 1)
publish(row, "result", result)
return 1`,

  /**
   * Returns the log's next entries, or -1 if the reader has an entry that this Redis never gave out: it has lost writes,
   * and would number new entries as old ones. A full Redis lets a script write only if it began by deleting.
   */
  take: `
local last, count = unpack(ARGV)
local taken = tonumber(redis.call("HGET", batch, "taken") or last)
if taken < tonumber(last) then return -1 end
local entries = redis.call("XRANGE", log, "-", "+", "COUNT", count)
if #entries > 0 then
  redis.call("HDEL", batch, "taken")
  redis.call("HSET", batch, "taken", math.max(taken, tonumber(string.match(entries[#entries][1], "^%d+"))))
end
return entries`,

  /** The first reason is kept, unless a later one is an interruption, which abandons the calls under way. */
  halt: `
local stop, status = unpack(ARGV)
return redis.call(status == "interrupted" and "HSET" or "HSETNX", batch, "halt", stop)`,

  /** Returns how many rows are being run by live workers. */
  busy: `
local count = 0
for _, token in ipairs(redis.call("HVALS", owners)) do
  if alive(token) then count = count + 1 end
end
return count`,

  /**
   * Reserves slots, tokens and cost. Returns 1 if they are now held, 0 if other holds are in the way, and -1 if they
   * can never fit. What a dead worker held for a call counts as spent, since the call may have been sent.
   */
  hold: `
local token, amount, most = ARGV[1], cjson.decode(ARGV[2]), cjson.decode(ARGV[3])
local held, living, all = {0, 0, 0}, {}, redis.call("HGETALL", holds)
for at = 1, #all, 2 do
  if all[at] == token then return 1 end
  local worker = string.match(all[at], "^[^ ]+")
  if living[worker] == nil then living[worker] = alive(worker) end
  local other = cjson.decode(all[at + 1])
  if living[worker] then
    for kind, each in ipairs(other) do held[kind] = held[kind] + each end
  elseif other[2] > 0 then
    redis.call("HDEL", holds, all[at])
    redis.call("HINCRBYFLOAT", batch, "tokens", other[2])
    redis.call("HINCRBYFLOAT", batch, "cost", other[3])
  end
end
local spent = redis.call("HMGET", batch, "slots", "tokens", "cost")
local answer = 1
for kind = 1, 3 do
  if most[kind] ~= cjson.null then
    local left = most[kind] - tonumber(spent[kind] or 0)
    if amount[kind] > left then return -1 end
    if amount[kind] > left - held[kind] then answer = 0 end
  end
end
if answer == 1 then redis.call("HSET", holds, token, ARGV[2]) end
return answer`,

  /** Releases a hold, and adds what was really spent. */
  settle: `
local token, tokens, cost = unpack(ARGV)
if redis.call("HDEL", holds, token) == 0 then return false end
redis.call("HINCRBYFLOAT", batch, "tokens", tokens)
return redis.call("HINCRBYFLOAT", batch, "cost", cost)`,
};

/** Runs a script on one session. It returns null once the session is gone. */
export type RunScript = <Reply>(name: keyof typeof SCRIPTS, ...args: (string | number)[]) => Promise<Reply | null>;

export function scriptsFor(redis: Redis, session: string): RunScript {
  const keys = Object.values(keysOf(session));
  return (name, ...args) => {
    const command = `wavework_${name}`;
    if (!(command in redis)) redis.defineCommand(command, { numberOfKeys: keys.length, lua: PRELUDE + SCRIPTS[name] });
    return Reflect.get(redis, command).call(redis, ...keys, ...args);
  };
}
