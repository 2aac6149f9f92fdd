import { describe, expect, test } from "vitest";
import { providers } from "./plugin.ts";
import { proxyFor } from "./proxy.ts";

const connect = (type, declared, env) => providers.providers[type].connect({ name: type, ...declared }, env);
const key = { OPENAI_API_KEY: "sk-own" };
const other = "https://models.test/v1";

describe("connect", () => {
  test("speaks Responses to OpenAI and Azure, and Chat Completions elsewhere", () => {
    expect(connect("openai", {}, key)).toMatchObject({ baseUrl: "https://api.openai.com/v1", api: "responses" });
    expect(connect("openai", {}, { OPENAI_BASE_URL: other })).toMatchObject({ baseUrl: other, api: "chat" });
    expect(connect("openai", { api: "chat" }, key).api).toBe("chat");
    expect(connect("openai", {}, { ...key, OPENAI_BASE_URL: "https://x.openai.azure.com/" })).toMatchObject({
      baseUrl: "https://x.openai.azure.com/openai/v1",
      api: "responses",
    });
    expect(connect("groq", {}, { GROQ_API_KEY: "g", OPENAI_BASE_URL: other }).baseUrl).toContain("api.groq.com");
  });

  test("reads a type's key only under the type's name or at its address", () => {
    expect(connect("openai", { baseUrl: other }, key).apiKey).toBe("sk-own");
    expect(connect("openai", { name: "mine" }, key).apiKey).toBe("sk-own");
    expect(connect("openai", { name: "mine", baseUrl: "https://api.openai.com/v1/" }, key).apiKey).toBe("sk-own");
    expect(connect("openai", { name: "mine", baseUrl: other }, key).apiKey).toBeUndefined();
    expect(connect("openai", { name: "mine", baseUrl: "https://api.openai.com.test" }, key).apiKey).toBeUndefined();
  });

  test("gives the account's headers to OpenAI alone", () => {
    const env = { ...key, OPENAI_ORG_ID: "org", OPENAI_CUSTOM_HEADERS: "X-A: 1\r\nX-B: b:2" };
    expect(connect("openai", {}, env).headers).toEqual({ "openai-organization": "org", "x-a": "1", "x-b": "b:2" });
    expect(connect("openai", {}, { ...env, OPENAI_BASE_URL: other }).headers).toEqual({});
  });

  test("fixes what pasting does to an address or a key", () => {
    const env = { OPENAI_BASE_URL: ` ${other}/chat/completions/?v=1\r`, OPENAI_API_KEY: "sk-own\r\n" };
    expect(connect("openai", {}, env)).toMatchObject({ baseUrl: `${other}?v=1`, apiKey: "sk-own" });
  });

  test.each([
    ["openai", {}, { OPENAI_API_KEY: " " }, "OPENAI_API_KEY is not set"],
    ["gemini", {}, key, "GEMINI_API_KEY is not set"],
    ["openai", { name: "mine", baseUrl: "https://api.groq.com/openai/v1" }, key, "providers.mine.api_key"],
    ["azure", {}, {}, "AZURE_OPENAI_ENDPOINT"],
    ["openai-compatible", { name: "mine" }, {}, "providers.mine.base_url"],
    ["openai", {}, { OPENAI_BASE_URL: "localhost:8080" }, "OPENAI_BASE_URL is not an http or https URL"],
    ["vllm", { baseUrl: "http://me:secret@models.test" }, {}, "user name or password"],
    ["openai", {}, { OPENAI_API_KEY: "secret\nmore" }, "OPENAI_API_KEY holds a line break"],
    ["vllm", { headers: { "X-A": "secret\r\nX-B: 1" } }, {}, "X-A of providers.vllm holds a line break"],
    ["vllm", { headers: { "X A": "1" } }, {}, "not a header's name"],
    ["openai", {}, { ...key, HTTPS_PROXY: "socks5://me:secret@proxy.test" }, "HTTPS_PROXY is not an http or https URL"],
  ])("refuses %s with %j and %j", (type, declared, env, message) => {
    const { failed } = connect(type, declared, env);
    expect(failed).toContain(message);
    expect(failed).not.toContain("secret");
  });
});

test.each([
  ["https://api.models.test", "", true],
  ["http://api.models.test", "", false],
  ["https://localhost:8080", "", false],
  ["https://[::1]", "", false],
  ["https://api.models.test", "*", false],
  ["https://api.models.test", "a.test, Models.test", false],
  ["https://api.models.test", ".models.test", false],
  ["https://api.models.test", "models.test:443", false],
  ["https://api.models.test", "models.test:8443,dels.test,192.0.2.0/24,x/99", true],
  ["https://192.0.2.7", "192.0.2.0/24", false],
  ["https://192.0.2.7", "192.0.2.128/25", true],
])("%s with NO_PROXY=%s goes through HTTPS_PROXY: %s", (url, NO_PROXY, proxied) => {
  const proxy = proxyFor(new URL(url), { HTTPS_PROXY: "proxy.test:3128", NO_PROXY });
  expect(proxy?.href).toBe(proxied ? "http://proxy.test:3128/" : undefined);
});
