import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { expect, onTestFinished, test } from "vitest";
import { providers } from "../../packages/plugins/src/providers/plugin.ts";
import { modelServer } from "../support/model-server.ts";
import { findProgram } from "../support/programs.ts";
import { project } from "../support/project.ts";
import { recordingServer, said } from "./wire.ts";

const openssl = findProgram("openssl");
const files = { "spec.yaml": { tasks: [{ prompt: "One." }, { prompt: "Two: {previous}" }] } };
const key = "key-for-the-model-0123456789";

/** A proxy that hands each CONNECT to `tunnel`. It opens no connection of its own. Gives its host and port. */
async function tunnellingProxy(tunnel) {
  const proxy = createServer().on("connect", tunnel).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => void proxy.close());
  return `127.0.0.1:${proxy.address().port}`;
}

test("HTTP_PROXY carries requests to other hosts, and none to loopback", async () => {
  const proxy = await recordingServer(() => said("by proxy"));
  const place = project(files, { HTTP_PROXY: proxy.url });
  expect((await place.json("run spec.yaml", { env: { OPENAI_BASE_URL: "http://models.test/v1" } })).output).toBe(
    "by proxy",
  );
  expect((await place.json("run spec.yaml", await modelServer(() => "direct"))).output).toBe("direct");
  expect(proxy.requests.map(({ url }) => url)).toEqual(Array(2).fill("http://models.test/v1/chat/completions"));
});

test.skipIf(!openssl)("HTTPS_PROXY gets one tunnel and its own password, and never sees the key", async () => {
  const place = project(files);
  const request = "req -x509 -newkey rsa:2048 -nodes -days 1 -keyout key.pem -out cert.pem -subj /CN=models.test";
  execFileSync(openssl, `${request} -addext subjectAltName=DNS:models.test`.split(" "), {
    cwd: place.dir,
    stdio: "ignore",
  });
  const [inner, outer] = [[], []];
  const model = createSecureServer(
    { key: place.read("key.pem"), cert: place.read("cert.pem") },
    (incoming, response) => {
      inner.push(incoming.headers);
      incoming.resume().on("end", () => response.end(said("by tunnel")));
    },
  );
  const proxy = await tunnellingProxy((incoming, socket) => {
    outer.push(incoming);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    model.emit("connection", socket);
  });

  const { output } = await place.json("run spec.yaml", {
    env: {
      OPENAI_BASE_URL: "https://models.test/v1",
      OPENAI_API_KEY: key,
      HTTPS_PROXY: `http://me:pass@${proxy}`,
      NODE_EXTRA_CA_CERTS: place.path("cert.pem"),
    },
  });
  expect(output).toBe("by tunnel");
  expect(outer.map(({ url }) => url)).toEqual(["models.test:443"]);
  expect(outer[0].headers["proxy-authorization"]).toBe(`Basic ${btoa("me:pass")}`);
  expect(JSON.stringify(outer[0].headers)).not.toContain(key);
  expect(inner[1].authorization).toBe(`Bearer ${key}`);
  expect(inner[1]["proxy-authorization"]).toBeUndefined();
});

test("a proxy's refusal is not taken for a rejected key", async () => {
  const proxy = await tunnellingProxy((_, socket) => socket.end("HTTP/1.1 403 Forbidden\r\n\r\n"));
  const env = { HTTPS_PROXY: proxy };
  const provider = providers.providers["openai-compatible"];
  const connection = provider.connect({ name: "far", baseUrl: "https://models.test/v1" }, env);
  const request = { model: "m", instructions: "", messages: [], tools: [] };
  expect(await provider.run({}, { request, connection, env, signal: new AbortController().signal })).toEqual({
    kind: "unreachable",
    failed: `the proxy ${proxy} refused the connection with HTTP 403`,
  });
});
