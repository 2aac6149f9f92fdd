// What the openai package's client, which makes the requests for files and batches, must not change.
import { expect, test } from "vitest";
import { serve } from "../support/model-server.ts";
import { batchProject, FANOUT, ONE_TASK } from "./support.ts";

test("a list of OpenAI's batches that cannot be read is asked for again, and is not taken for an empty one", async () => {
  const batch = { id: "b1", created_at: Date.now() / 1000, status: "cancelled" };
  const seen = [];
  const url = await serve(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    const asked = `${request.method} ${request.url.split("?")[0]}`;
    const isRepeat = seen.some((each) => each.asked === asked);
    seen.push({ asked, headers: request.headers });
    if (asked === "POST /batches") batch.metadata = JSON.parse(body).metadata;
    const answer = asked === "GET /batches" && isRepeat ? { data: [batch], has_more: false } : batch;
    response.writeHead(asked === "POST /batches" ? 500 : 200).end(JSON.stringify(answer));
  });
  const providers = { openai: { base_url: url, api: "responses" } };
  const env = { OPENAI_ORG_ID: "not-for-others", OPENAI_CUSTOM_HEADERS: "x-own: not-for-others" };
  const p = batchProject({ spec: { ...ONE_TASK, providers }, env });
  expect(await p.json(`${FANOUT} --batch-api --wait`)).toMatchObject({ code: 3, reason: "it was cancelled" });
  expect(JSON.stringify(seen)).not.toContain("not-for-others");
});
