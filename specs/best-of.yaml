description: Picks the best of three headlines, with a subagent type from a plugin.
plugins: [./plugins/best-of.ts]
inputs:
  news: { description: What to announce, default: Builds now reuse their cache and take half the time }
tasks:
  - id: headline
    specialist: best-of
    with: { drafts: 3, criteria: concrete and under ten words }
    prompt: "Write a headline for this release note: {inputs.news}"
