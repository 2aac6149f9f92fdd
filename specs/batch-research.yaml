# wavework fanout specs/batch-research.yaml --items specs/batch-research.rows.csv --wait
description: Profiles one library for each row of a file, from its own web page, and says whether it fits a need.
inputs:
  library: { description: The library's name, default: SQLite }
  homepage: { description: Where to start reading, default: "https://sqlite.org" }
  need: { description: What it would be used for, default: storing a desktop app's data }
specialists:
  analyst:
    tier: fast
    tools: [fetch]
    instructions: Report only what the pages that you read say. Where they are silent, write "unknown".
tasks:
  - id: profile
    specialist: analyst
    prompt: Read {inputs.homepage}, and its licence page if you must. What is {inputs.library}, and what is its licence?
    schema:
      type: object
      properties:
        summary: { type: string }
        licence: { type: string }
      required: [summary, licence]
  - id: verdict
    prompt: |
      We need a library for {inputs.need}. This is what we found about {inputs.library}:

      {tasks.profile.output}

      Is it worth a trial? Give its licence and your reason.
    schema:
      type: object
      properties:
        worth_a_trial: { type: boolean }
        licence: { type: string }
        why: { type: string }
      required: [worth_a_trial, licence, why]
limits:
  tokens: 500000
