import fc from "fast-check";
import { expect, test } from "vitest";
import { findSecrets } from "./find.ts";
import { createRedactor } from "./redactor.ts";
import { hideSecrets, revealSecrets } from "./references.ts";

const KEY = "sk-live-4fT9x2LqZ8mN3vB7";
const listing = (env) => createRedactor(env, findSecrets(env, { listed: Object.keys(env) }));

test("a secret is hidden raw and escaped", () => {
  const secret = 'p"ss\\w0rd!';
  const { redact } = listing({ A: `${secret}\n` });
  expect(redact(`a ${secret} b ${JSON.stringify([JSON.stringify(secret)])}`)).toBe(
    'a [redacted] b ["\\"[redacted]\\""]',
  );
});

test.each([
  "Xk2%409mm%2Fq7%26L%C3%A9",
  "Xk2@9mm/q7&amp;Lé",
  "Xk2@9mm\\/q7&Lé",
  "Xk2@9mm/q7\\u0026Lé",
  "Xk2@9mm/q7&L\\u00e9",
])("a password that a file spells as %s is hidden, and comes back in that spelling", (text) => {
  const redactor = createRedactor({ DB_PASSWORD: "Xk2@9mm/q7&Lé" });
  const { hidden, references } = hideSecrets({ text }, redactor, "salt");
  expect(hidden.text).toBe("[redacted]");
  expect(revealSecrets({ ...hidden, secrets: references }, redactor).revealed.text).toBe(text);
});

test("an address loses only its password, and a header's token and a key file's lines are hidden by themselves", () => {
  const line = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC";
  const { redact } = createRedactor({
    DATABASE_URL: "postgres://app:s3cr3t-pw@db/main",
    API_AUTH: "Bearer t0ken-4-you",
    PEM: `-----BEGIN PRIVATE KEY-----\n${line}\n-----END PRIVATE KEY-----`,
  });
  expect(redact(`postgres://app:s3cr3t-pw@db/main t0ken-4-you 2\t${line}`)).toBe(
    "postgres://app:[redacted]@db/main [redacted] 2\t[redacted]",
  );
});

test("a secret that one of our cuts has split is still hidden", () => {
  const { redact } = listing({ KEY });
  expect(redact(`a ${KEY.slice(0, 15)}… b`)).toBe("a [redacted]… b");
  expect(redact(`a ${KEY.slice(0, 15)}\n[cut: 9 more`)).toBe("a [redacted]\n[cut: 9 more");
  expect(redact(`[…]${KEY.slice(5)} b`)).toBe("[…][redacted] b");
  expect(redact("sk-live-other… and sk-live-")).toBe("sk-live-other… and sk-live-");
});

test("any record comes back exactly, and no stored form holds the secret", () => {
  const password = 'pa"ss\\w0rd-é';
  const redactor = listing({ KEY, password });
  const piece = fc.constantFrom(
    KEY,
    password,
    JSON.stringify(password),
    "[redacted]",
    "[",
    "…",
    "\n",
    KEY.slice(0, 12),
    "$&",
  );
  const text = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(""));
  const record = fc.record({ type: fc.constant("x"), a: text, b: fc.array(fc.record({ [`${KEY}!`]: text })) });
  const property = fc.property(record, (given) => {
    const { hidden, references } = hideSecrets(given, redactor, "salt");
    const line = JSON.stringify({ ...hidden, secrets: references });
    expect(line).not.toMatch(/4fT9x2LqZ8|w0rd/);
    expect(revealSecrets(JSON.parse(line), redactor)).toEqual({ revealed: given, changes: [] });
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});

test("a variable that has changed or is unset is named, and gives its new value only on request", () => {
  const { hidden, references } = hideSecrets({ text: `use ${KEY}` }, listing({ KEY }), "salt");
  const stored = { ...hidden, secrets: references };
  const changed = listing({ KEY: "another" });
  expect(revealSecrets(stored, listing({}))).toEqual({ revealed: hidden, changes: [{ name: "KEY", change: "unset" }] });
  expect(revealSecrets(stored, changed)).toEqual({ revealed: hidden, changes: [{ name: "KEY", change: "differs" }] });
  expect(revealSecrets(stored, changed, { takeNewValues: true }).revealed).toEqual({ text: "use another" });
});
