import { refuse } from "../diagnostics/diagnostic.ts";
import type { Env } from "../spec/secrets.ts";
import { isKey, isSecretVariable, partsOf, passwordsWithin } from "./recognize.ts";

/** A value that holds a secret. */
export interface Secret {
  /** Its variable or, for a key that is written in a file, words that say which key it is. */
  name: string;
  value: string;
  /** What is hidden of the value: all of it and its parts, or only the passwords within it. */
  hidden: string[];
}

/** What a spec says about its secrets. */
export interface Declared {
  /** The keys of providers and servers, each with words that say whose it is. */
  keys?: [name: string, value: string][];
  /** The variables under `secrets`. */
  listed?: string[];
  /** The variables that it refers to with `{ env: NAME }`. */
  referredTo?: string[];
}

/** Hiding anything shorter would garble all text, and give the value away. */
const SHORTEST_LISTED = 4;

const whole = (name: string, value: string): Secret => ({ name, value, hidden: [value, ...partsOf(value)] });

/** Returns the secrets among the environment's values and the spec's keys. Refuses a listed one that cannot be hidden. */
export function findSecrets(env: Env, { keys = [], listed = [], referredTo = [] }: Declared = {}): Secret[] {
  const keyNames = new Map(keys.map(([name, value]) => [value.trim(), name] as const).filter(([key]) => isKey(key)));
  const secrets: Secret[] = [];
  for (const [name, untrimmed = ""] of Object.entries(env)) {
    const value = untrimmed.trim();
    if (!value) continue;
    const isListed = listed.includes(name);
    if (isListed && value.length < SHORTEST_LISTED) {
      refuse(
        `${name} is under secrets, and its value is too short to hide`,
        "use a longer one, or take it off the list",
      );
    }
    if (isListed || keyNames.has(value) || isSecretVariable(name, value, referredTo.includes(name))) {
      secrets.push(whole(name, value));
    }
    const passwords = passwordsWithin(value);
    if (passwords.length > 0) secrets.push({ name, value, hidden: passwords });
  }
  const inVariables = new Set(secrets.map(({ value }) => value));
  const written = [...keyNames].filter(([value]) => !inVariables.has(value));
  return [...secrets, ...written.map(([value, name]) => whole(name, value))];
}
