import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { fetch } from "../../packages/plugins/src/tools/fetch.ts";
import { fetchText } from "../../packages/plugins/src/tools/fetch-text.ts";
import { latch, serve } from "../support/model-server.ts";

const { signal } = new AbortController();
const get = (url) => fetchText(url, () => true, signal);
const page = (type, body, headers = {}, status = 200) =>
  serve((_, response) => response.writeHead(status, { "content-type": type, ...headers }).end(body));

test("loopback is refused however it is spelt, and is never contacted", async () => {
  let requests = 0;
  const { port } = new URL(await serve((_, response) => response.end(String(++requests))));
  for (const host of ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"]) {
    await expect(fetch.run({ url: `http://${host}:${port}/` }, { signal })).rejects.toThrow("is not a public address");
  }
  expect(requests).toBe(0);
});

test.each(["127.0.0.1", "localhost"])("a redirect to %s is checked again", async (host) => {
  let requests = 0;
  const target = await serve((_, response) => response.end(String(++requests)));
  const url = await page("text/plain", "", { location: target.replace("127.0.0.1", host) }, 302);
  let checks = 0;
  await expect(fetchText(url, () => ++checks === 1, signal)).rejects.toThrow(`${host} is not a public address`);
  expect(await get(url)).toBe("1");
});

test("a web page comes as readable text, with whole links", async () => {
  const html = `<head><style>p{}</style><script>run()</script></head><body><nav>Menu</nav><h1>Caf\xe9</h1>
    <p>A &amp; <a href="/b">B</a></p><table><tr><td>1</td><td>2</td></tr></table></body>`;
  const body = gzipSync(Buffer.from(html, "latin1"));
  const url = await page("text/html; charset=iso-8859-1", body, { "content-encoding": "gzip" });
  expect((await get(url)).trim()).toBe(`Café\n\nA & B [${url}/b]\n\n1 | 2 |`);
});

test("a long text comes in pages that add up to it", async () => {
  const text = Array.from({ length: 9000 }, (_, at) => `word${at}`).join(" ");
  let [url, all] = [await page("text/plain", text), ""];
  while (url) {
    const [part, next] = (await get(url)).split(/\n\[\d+ more characters. For them, fetch (.*)\]$/);
    expect(part.length).toBeLessThan(31_000);
    [url, all] = [next, all + part];
  }
  expect(all).toBe(text);
});

test("a body that unpacks to far more is cut at the limit", async () => {
  const url = await page("text/plain", gzipSync(Buffer.alloc(30e6, "a")), { "content-encoding": "gzip" });
  expect(await get(`${url}#offset=${5 * 2 ** 20 - 2}`)).toBe("aa\n[Only the first 5 MB can be fetched.]");
});

test("what cannot be had gets a clear error", async () => {
  await expect(get("not a url")).rejects.toThrow("is not a URL");
  await expect(get(await page("text/plain", "", { location: "file:///none" }, 302))).rejects.toThrow("only http");
  await expect(get(await page("text/plain", "", { location: "/" }, 302))).rejects.toThrow("more than 5 times");
  await expect(get(await page("image/png", "x"))).rejects.toThrow("is not text (image/png)");
  await expect(get(await page("text/plain", "no such page", {}, 404))).rejects.toThrow("answered 404: no such page");
});

test("an abort ends a body that has stalled", async () => {
  const begun = latch();
  const url = await serve((_, response) => response.write("start", begun.open));
  const abort = new AbortController();
  const got = fetchText(url, () => true, abort.signal);
  await begun.opened;
  abort.abort(new Error("enough"));
  await expect(got).rejects.toThrow("enough");
});
