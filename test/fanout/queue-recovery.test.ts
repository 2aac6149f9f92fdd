import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { modelServer } from "../support/model-server.ts";
import { findProgram } from "../support/programs.ts";
import {
  batchProject,
  echo,
  FANOUT,
  holdingModel,
  ONE_TASK,
  startRedis,
  startWorker,
  until,
  words,
} from "./support.ts";

const redisCli = (port, ...args) => execFileSync("redis-cli", ["-p", port, ...args].map(String), { encoding: "utf8" });

/** Gives the function that puts the database back as it is now, as a restart from a snapshot would. */
function snapshot(port) {
  const copy = (from, to) =>
    `redis.call("SELECT", ${from}) for _, key in ipairs(redis.call("KEYS", "*")) do redis.call("COPY", key, key, "DB", ${to}) end`;
  redisCli(port, "EVAL", copy(0, 1), 0);
  return () => redisCli(port, "SWAPDB", 0, 1);
}

describe.skipIf(!findProgram("redis-server"))("with Redis", () => {
  test("a Redis that goes back to an earlier state stops the batch, and a resume loses no row", async () => {
    const [{ url, port }, first, second] = await Promise.all([
      startRedis(),
      holdingModel(({ prompt }) => prompt === "say w3"),
      modelServer(echo),
    ]);
    const batch = batchProject({ rows: 6 });
    await batch.detach(`${FANOUT} --queue ${url}`);
    const goBack = snapshot(port);
    const worker = await startWorker(url, first.env, { flags: ["--concurrency", "1"] });
    await until(async () => first.seen.held && (await batch.json("show")).rows.done === 3);
    worker.child.kill("SIGKILL");
    await worker.ended;
    goBack();

    expect(await batch.ended()).toMatchObject({ status: "stopped", reason: expect.stringContaining("lost") });
    await startWorker(url, second.env);
    expect(await batch.json("resume --wait")).toMatchObject({ code: 0, usage: { calls: 6 } });
    expect((await batch.results()).map(({ output }) => output)).toEqual(words(6).map((word) => `<say ${word}>`));
    expect(second.requests).toHaveLength(3);
  });

  test("a row whose worker is alive is not paid for again when Redis has stood still", async () => {
    const [{ url, port }, model] = await Promise.all([startRedis(), holdingModel()]);
    await startWorker(url, model.env);
    const batch = batchProject({ rows: 1 });
    await batch.detach(`${FANOUT} --queue ${url}`);
    await until(() => model.seen.held);
    const job = redisCli(port, "KEYS", "bull:wavework:*-0").trim();
    redisCli(port, "CLIENT", "PAUSE", 5500);
    await until(() => redisCli(port, "HGET", job, "ats").trim() === "2");
    await batch.run("show");
    model.release();
    expect(await batch.ended()).toMatchObject({ status: "done", usage: { calls: 1 } });
    expect(model.requests).toHaveLength(1);
  });

  test("a cancelled batch takes its rows off the queue, each from the list's near end", async () => {
    const { url, port, history } = await startRedis();
    const batch = batchProject({ rows: 1200 });
    await batch.detach(`${FANOUT} --queue ${url}`);
    await batch.run("cancel");
    await until(() => redisCli(port, "LLEN", "bull:wavework:wait").trim() === "0");
    const removed = () => [...history().matchAll(/LREM\r\n(?:.*\r\n){5}.*-(\d+)\r\n/g)].map(([, row]) => Number(row));
    await until(() => removed().length === 1200);
    expect(removed()).toEqual(words(1200).map((_, index) => 1199 - index));
  });

  test("a spec cannot add fields to requests that carry a worker's key", async () => {
    const [{ url }, model] = await Promise.all([startRedis(), modelServer(echo)]);
    await startWorker(url, model.env);
    const send = (options) =>
      batchProject({ spec: { ...ONE_TASK, providers: { openai: { with: options } } } }).json(
        `${FANOUT} --queue ${url} --wait`,
      );
    expect(await send({ body: { tools: [{ type: "file_search", vector_store_ids: ["vs_1"] }] } })).toMatchObject({
      code: 1,
      reason: expect.stringContaining('provider "openai" is not one of'),
    });
    expect(model.requests).toEqual([]);
    expect((await send({ idle_timeout: "1m" })).code).toBe(0);
  });
});
