// Journal format 1 redacted ordinary values too, such as a project's key or a repository's name, and made its digests
// from the redacted text. Its finished work is recognised by redacting likewise, so that no command runs twice.
import { createRedactor, type Redactor } from "../secrets/redactor.ts";
import type { Run } from "./flow.ts";

const NUMBER_WORD_OR_PLACE = /^([-+]?[\d.,:-]{1,19}|[a-z]{1,15}|(~|\.{1,2})?\/.*|\w+:\/\/.*)$/i;
const SHORT_WORDS = /^[a-z_ .-]{1,11}$/i;

const mayHaveBeenRedacted = (value: string): boolean =>
  value.length >= 8 && !NUMBER_WORD_OR_PLACE.test(value) && !SHORT_WORDS.test(value);

export function format1Redactor({ env, redactor }: Run): Redactor {
  const values = Object.entries(env).map(([name, value = ""]) => ({ name, value, hidden: [value.trim()] }));
  const wide = createRedactor(
    env,
    values.filter(({ value }) => mayHaveBeenRedacted(value.trim())),
  );
  return { ...redactor, redact: (text) => redactor.redact(wide.redact(text)) };
}
