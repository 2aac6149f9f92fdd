import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { messageOf, refuse } from "../../diagnostics/diagnostic.ts";
import type { Stop } from "../cancel.ts";
import { PASSWORD_FIX, type QueueAddress } from "./address.ts";

const CONNECT_MS = 3000;
const RETRY_MS = 500;
/** What a cluster says to keys of several slots, to a slot that it doesn't serve, and to a database's number. */
const CLUSTER_ERROR = /^(CROSSSLOT|CLUSTERDOWN|MOVED) |in cluster mode/;

/** The BullMQ queue that all batches share. */
export const QUEUE = "wavework";

/** Where one session of a batch lives in Redis. Every script takes these four as its keys. */
export function keysOf(session: string) {
  const base = `wavework:batch:${session}`;
  return { batch: base, log: `${base}:log`, owners: `${base}:owners`, holds: `${base}:holds` };
}

/** Returns why a session has been halted, if it has; or `ifGone`, if Redis no longer holds the session. */
export async function readHalt(redis: Redis, sessionId: string, ifGone: Stop): Promise<Stop | undefined> {
  const [batch, halt] = await redis.hmget(keysOf(sessionId).batch, "batch", "halt");
  if (!batch) return ifGone;
  return halt ? JSON.parse(halt) : undefined;
}

/** With a worker's id after it, a key that exists while the worker is alive, and lists its running rows' tokens. */
export const WORKER_KEY = "wavework:worker:";

/**
 * Connects, or refuses at once. A connection that is lost later is made again: its commands wait for
 * `timeoutMs`, or for ever if that is not given.
 */
export async function connectRedis(address: QueueAddress, timeoutMs?: number): Promise<Redis> {
  const { password, server } = address;
  let connected = false;
  let fault: unknown;
  const redis = new Redis({
    ...server,
    password,
    lazyConnect: true,
    maxRetriesPerRequest: null,
    commandTimeout: timeoutMs,
    retryStrategy: () => (connected ? RETRY_MS : null),
  });
  redis.on("error", (error) => {
    fault ??= error;
  });
  const timer = new AbortController();
  try {
    const timedOut = sleep(CONNECT_MS, undefined, timer).then(() => Promise.reject(new Error("it did not answer")));
    await Promise.race([redis.connect().then(() => probe(redis)), timedOut]);
    if (fault) throw fault;
    connected = true;
    return redis;
  } catch (error) {
    redis.disconnect();
    return refuseConnection(address, fault ?? error);
  } finally {
    timer.abort();
  }
}

/** Runs an empty script on keys like a batch's, which a cluster refuses. */
async function probe(redis: Redis): Promise<void> {
  await redis.ping();
  const keys = Object.values(keysOf("probe"));
  await redis.eval("return 1", keys.length, ...keys).catch((error) => {
    if (CLUSTER_ERROR.test(messageOf(error))) throw error;
  });
}

function refuseConnection({ shown, password }: QueueAddress, error: unknown): never {
  const cause = messageOf(error) || (error as NodeJS.ErrnoException).code || "";
  if (CLUSTER_ERROR.test(cause)) {
    return refuse(
      `Redis at ${shown} is a Redis Cluster, which Wavework cannot use as a queue`,
      "point --queue at a Redis that is not in cluster mode",
    );
  }
  if (/NOAUTH|WRONGPASS|AUTH/.test(cause)) {
    return refuse(`Redis at ${shown} wants ${password ? "another" : "a"} password`, PASSWORD_FIX);
  }
  return refuse(`cannot reach Redis at ${shown}: ${cause}`, "start Redis there, or correct --queue");
}
