// Journal format 1 redacted ordinary values too, such as a project's key or a repository's name, and made its digests
// from the redacted text. Its finished work is recognised by redacting as it did, so that no command runs twice.
import { createRedactor, type Redactor } from "../secrets/redactor.ts";
import type { Env } from "../spec/secrets.ts";
import type { Needs } from "./needs.ts";
import { variablesReferredTo } from "./spec-secrets.ts";

const CREDENTIAL_NAME =
  /(key|token|secret|password|passwd|passphrase|credential)s?(?![a-z])|(^|_)(pass|pat|auth|dsn)$|_pwd$/i;
const WORDS = /^(?:[A-Z]?[a-z]+|[A-Z]+)(?:[-_ .](?:[A-Z]?[a-z]+|[A-Z]+))*$/;
const NUMBER_OR_PLACE = /^[-+]?[\d.,:-]{1,19}$|^(?:(?:~|\.{1,2})?\/|[a-z][a-z\d+]*:\/\/)[\w./\\ :~@-]*$/;

function wasRedacted(value: string): boolean {
  if (value.length < 8 || NUMBER_OR_PLACE.test(value)) return false;
  const longestKept = /^[a-z]+$/i.test(value) ? 15 : 11;
  return !WORDS.test(value) || value.length > longestKept;
}

/** `today` hides what both formats take for secrets. */
export function format1Redaction(all: Needs[], env: Env, today: Redactor): (text: string) => string {
  let ordinary: Redactor | undefined;
  function ordinaryValues(): Redactor {
    const referredTo = variablesReferredTo(all, env);
    const names = Object.keys(env).filter((name) => CREDENTIAL_NAME.test(name) || referredTo.includes(name));
    const values = names.map((name) => env[name]?.trim() ?? "").filter(wasRedacted);
    return createRedactor(
      env,
      values.map((value) => ({ name: value, value, hidden: [value] })),
    );
  }
  return (text) => {
    ordinary ??= ordinaryValues();
    return today.redact(ordinary.redact(text));
  };
}
