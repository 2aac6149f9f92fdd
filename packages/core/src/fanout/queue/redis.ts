import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { messageOf, refuse } from "../../diagnostics/diagnostic.ts";
import { PASSWORD_FIX, type QueueAddress } from "./address.ts";

const CONNECT_MS = 3000;
const RETRY_MS = 500;

/** The BullMQ queue that all batches share. */
export const QUEUE = "wavework";

/** Where one session of a batch lives in Redis. Every script takes the first four as its keys. */
export function keysOf(session: string) {
  const base = `wavework:batch:${session}`;
  return { batch: base, log: `${base}:log`, owners: `${base}:owners`, holds: `${base}:holds` };
}

/** It exists for as long as the worker whose id follows is alive, and lists the tokens of its rows in hand. */
export const WORKER_KEY = "wavework:worker:";

/**
 * Connects, or refuses at once. A connection that is lost later is made again: its commands wait for
 * `patienceMs`, or for ever if that is not given.
 */
export async function connectRedis({ shown, password, server }: QueueAddress, patienceMs?: number): Promise<Redis> {
  let connected = false;
  let fault: unknown;
  const redis = new Redis({
    ...server,
    password,
    lazyConnect: true,
    maxRetriesPerRequest: null,
    commandTimeout: patienceMs,
    retryStrategy: () => (connected ? RETRY_MS : null),
  });
  redis.on("error", (error) => {
    fault ??= error;
  });
  const timer = new AbortController();
  try {
    const late = sleep(CONNECT_MS, undefined, timer).then(() => Promise.reject(new Error("it did not answer")));
    await Promise.race([redis.connect().then(() => redis.ping()), late]);
    if (fault) throw fault;
    connected = true;
    return redis;
  } catch (error) {
    redis.disconnect();
    const cause = messageOf(fault ?? error) || (fault as NodeJS.ErrnoException).code;
    const locked = /NOAUTH|WRONGPASS|AUTH/.test(cause ?? "");
    return refuse(
      locked
        ? `Redis at ${shown} wants ${password ? "another" : "a"} password`
        : `cannot reach Redis at ${shown}: ${cause}`,
      locked ? PASSWORD_FIX : "start Redis there, or correct --queue",
    );
  } finally {
    timer.abort();
  }
}
