import type { Env } from "../spec/secrets.ts";

export const MARKER = "[redacted]";

const CREDENTIAL_NAME =
  /(key|token|secret|password|passwd|passphrase|credential)s?(?![a-z])|(^|_)(pass|pat|auth|dsn)$|_pwd$/i;
const WORDS = /^(?:[A-Z]?[a-z]+|[A-Z]+)(?:[-_ .](?:[A-Z]?[a-z]+|[A-Z]+))*$/;
const DUMMY = /^(sk-)?(no|not)[-_ ](key|needed|required|used)([-_ ][a-z]+)?$/i;
const NUMBER = /^[-+]?[\d.,:-]{1,19}$/;
const PLACE = /^(?:(?:~|\.{1,2})?\/|[A-Za-z]:\\|[a-z][a-z\d+]*:\/\/)[\w./\\ :~@-]*$/;
const BASE64 = /^(?=.*\d)(?=(?:.*[A-Z]){8})[A-Za-z\d/]{30,}$/;
const URL_PASSWORD = /^[a-z][a-z\d+]*:\/\/[^/:@]*:([^/]+)@/;

const holdsToken = (text: string) => text.split(/[^A-Za-z\d]/).some((run) => run.length >= 16 && /\d/.test(run));

/** Whether a value is distinctive enough that replacing it cannot mangle ordinary text. */
function isSecret(value: string): boolean {
  if (value.length < 8 || NUMBER.test(value) || DUMMY.test(value)) return false;
  if (WORDS.test(value)) return value.startsWith("sk-") || value.length > (/^[a-z]+$/i.test(value) ? 15 : 11);
  if (PLACE.test(value)) return holdsToken(value) || BASE64.test(value) || URL_PASSWORD.test(value);
  return true;
}

/** A secret, and the parts that may be shown alone: a header's token, a URL's password, a key file's lines. */
function partsOf(value = ""): string[] {
  const whole = value.trim();
  const inner = /^(?:bearer|basic|token) +(\S+)$/i.exec(whole)?.[1] ?? URL_PASSWORD.exec(whole)?.[1] ?? "";
  return [whole, inner, ...whole.split(/\\n|[\r\n"]/).filter(holdsToken)].filter(isSecret);
}

const escaped = (text: string) => JSON.stringify(text).slice(1, -1);

/** Gives a function that hides the secrets, and the environment's credentials, in any text. JSON stays valid. */
export function createRedactor(secrets: string[], env: Env): (text: string) => string {
  const found = Object.entries(env).map(([name, value = ""]) =>
    CREDENTIAL_NAME.test(name) ? value : URL_PASSWORD.exec(value)?.[1],
  );
  const forms = [...secrets, ...found]
    .flatMap((value) => partsOf(value))
    .flatMap((secret) => [secret, escaped(secret), escaped(escaped(secret))]);
  const longestFirst = [...new Set(forms)].sort((a, b) => b.length - a.length);
  const hide = (text: string) => longestFirst.reduce((rest, form) => rest.replaceAll(form, MARKER), text);

  return (text) => {
    if (!longestFirst.some((form) => text.includes(form))) return text;
    const hidden = hide(text);
    if (isJson(hidden) || !isJson(text)) return hidden;
    // A match took in part of an escape or of the structure, so only what is inside strings is replaced.
    const json = JSON.stringify(JSON.parse(text), (_, value) => {
      if (typeof value === "string") return hide(value);
      if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
      return Object.fromEntries(Object.entries(value).map(([key, each]) => [hide(key), each]));
    });
    return json + text.slice(text.trimEnd().length);
  };
}

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text) !== "number";
  } catch {
    return false;
  }
}

/** Whether a rewrite puts the marker where one of these values was. */
export function hidesSecret(before: string, after: string, values: (string | undefined)[]): boolean {
  const gained = (part: string) => after.split(part).length - before.split(part).length;
  if (gained(MARKER) <= 0) return false;
  return values.flatMap((value) => partsOf(value)).some((secret) => gained(secret) < 0 || gained(escaped(secret)) < 0);
}
