import { useState } from "preact/hooks";
import type { Advice } from "../shape.ts";

export function CopyButton({ text, what }: { text: string; what: string }) {
  const [outcome, setOutcome] = useState<string>();
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      setOutcome("The browser refused");
    }
    setTimeout(() => setOutcome(undefined), 2000);
  }
  return (
    <button type="button" class="button" aria-label={`Copy ${what}`} aria-live="polite" onClick={copy}>
      {outcome ?? "Copy"}
    </button>
  );
}

export const AdviceLines = ({ lines }: { lines: Advice[] }) =>
  lines.map(({ text, command }) => (
    <div class="advice" key={text + command}>
      <p class="text">{text}</p>
      {command && (
        <div class="command">
          <code>{command}</code>
          <CopyButton text={command} what="the command" />
        </div>
      )}
    </div>
  ));
