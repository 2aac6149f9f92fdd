import type { Journal } from "../journal/journal.ts";
import { namesIn, type Redactor } from "../secrets/redactor.ts";

/** Returns text with its secrets redacted, for a model. The user gets a notice the first time that each secret is hidden. */
export function redactForModel({ journal, redactor }: { journal: Journal; redactor: Redactor }, text: string): string {
  if (!redactor.mayMatch(text)) return text;
  for (const name of namesIn(redactor, text)) {
    if (journal.state.hiddenFromModels.has(name)) continue;
    const notice = `a model was sent [redacted] in place of the secret ${name}`;
    journal.emit({ type: "notice", text: notice, topic: `secret ${name}`, secret: name });
  }
  return redactor.redact(text);
}
