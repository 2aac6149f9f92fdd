# yaml-language-server: $schema=./wavework.schema.json
name: short-article
inputs:
  topic: { description: What to write about, default: the tides }
tasks:
  # These two depend on nothing, so they run together in the first wave.
  - id: facts
    prompt: List the three key facts about {inputs.topic}.
  - id: myths
    tier: fast
    prompt: Name one common misunderstanding about {inputs.topic}, and correct it.

  # A placeholder makes this task wait for both.
  - id: article
    prompt: |
      Write a short article in Markdown, under a "# " heading, from these notes.

      {tasks.facts.output}
      {tasks.myths.output}
    # A report that fails a check is sent back with the reason.
    check:
      - contains: "# "
