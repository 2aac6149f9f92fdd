import type { Specialist } from "../graph/task.ts";

/** Without case, spacing, quotes, punctuation or Markdown. */
const bare = (name: string) => name.toLowerCase().replace(/[\s"'`*\\_.,@<>[\]()‘’“”-]/g, "");

/** The one specialist that a model's way of writing a name can mean. */
export function matchSpecialist(written: string, specialists: Specialist[]): Specialist | undefined {
  const exact = specialists.find(({ name }) => name === written);
  if (exact) return exact;
  const unlabelled = written.replace(/^[^:=]*[:=]|^\W*(the|specialist|agent|subagent)\s/i, "");
  for (const attempt of [written, unlabelled]) {
    const matches = specialists.filter(({ name }) => bare(name) === bare(attempt));
    if (matches.length > 0) return matches.length === 1 ? matches[0] : undefined;
  }
  return undefined;
}
