import type { Journal } from "../journal/journal.ts";
import { namesIn, type Redactor } from "../secrets/redactor.ts";

/** Text as a model may be sent it. The user is told, once for each secret, that the model's view differs. */
export function redactForModel({ journal, redactor }: { journal: Journal; redactor: Redactor }, text: string): string {
  if (!redactor.mayMatch(text)) return text;
  for (const name of namesIn(redactor, text)) {
    if (journal.state.hiddenFromModels.has(name)) continue;
    const notice = `a model was sent [redacted] in place of the secret ${name}`;
    journal.emit({ type: "notice", text: notice, topic: `secret ${name}`, secret: name });
  }
  return redactor.redact(text);
}
