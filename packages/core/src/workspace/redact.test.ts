import fc from "fast-check";
import { expect, test } from "vitest";
import { createRedactor } from "./redact.ts";

test.each([
  "sk-proj-4fT9x2LqZ8",
  "sk-test-key",
  "correct-horse-battery",
  'p"ss\\w0rd!',
  "/JalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY",
  "https://hooks.example.com/T01/a1B2c3D4e5F6g7H8i9",
])("%s is hidden, raw and escaped", (secret) => {
  const redact = createRedactor([`${secret}\n`], {});
  expect(redact(`a ${secret} b ${secret}`)).toBe("a [redacted] b [redacted]");
  const line = JSON.stringify({ plain: secret, nested: JSON.stringify([secret]) });
  expect(JSON.parse(redact(line))).toEqual({ plain: "[redacted]", nested: '["[redacted]"]' });
});

test.each([
  ...["", "x", "ollama", "mock", "not-needed", "production", "true", "lm-studio", "sk-no-key-required", "12345678"],
  ...["/home/me/keys/service.json", "~/.config/tool", "http://127.0.0.1:8080/v1", "https://api.example.com/v1"],
])("%j is no secret", (value) => {
  const text = `we use ${value} here`;
  expect(createRedactor([value], { SOME_API_KEY: value })(text)).toBe(text);
});

test("the environment's credentials are found by name, and a URL's password anywhere", () => {
  const hidden = ["GITHUB_TOKEN", "PGPASSWORD", "AWS_SECRET_ACCESS_KEY", "INPUT_API-KEY", "DB_PASS"];
  const shown = ["GIT_AUTHOR_NAME", "KEYBOARD", "GITHUB_SHA", "TOKENIZER", "PWD"];
  const env = Object.fromEntries([...hidden, ...shown].map((name, at) => [name, `v4lue+${at}+zz`]));
  const redact = createRedactor([], { ...env, DATABASE_URL: "postgres://app:s3cr3t-pw@db/main" });
  expect(Object.keys(env).filter((name) => redact(env[name]) !== env[name])).toEqual(hidden);
  expect(redact("postgres://app:s3cr3t-pw@db/main")).toBe("postgres://app:[redacted]@db/main");
});

test("a header's token and a key file's lines are hidden by themselves", () => {
  const line = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC";
  const redact = createRedactor(["Bearer t0ken-4-you", `-----BEGIN KEY-----\n${line}\n-----END KEY-----`], {});
  expect(redact(`t0ken-4-you\n2\t${line}`)).toBe("[redacted]\n2\t[redacted]");
});

test("a line of JSON stays valid and loses the secret, whatever surrounds it", () => {
  const edge = fc.string({ unit: fc.constantFrom("n", "\n", "\\", '"', ",", ":", "u", "0", "\u0001"), maxLength: 3 });
  const property = fc.property(edge, edge, edge, edge, (a, b, c, d) => {
    const secret = `${a}k3y+k3y+k3y${b}`.trim();
    const line = `${JSON.stringify({ near: `${c}k3y+k3y+k3y${d}`, whole: c + secret + d })}\n`;
    const redacted = createRedactor([secret], {})(line);
    expect(JSON.parse(redacted).whole).not.toContain(secret);
    expect(redacted.endsWith("}\n")).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
