description: Researches a topic from two sides at once, then writes and tightens a short piece.
inputs:
  topic: { description: What to write about, default: tides }
tasks:
  - id: facts
    prompt: List the three key facts about {inputs.topic}.
  - id: myths
    prompt: List two common myths about {inputs.topic}, and correct them.
  - id: piece
    needs: [facts, myths]
    chain:
      - prompt: Write 100 words for a curious teenager from these reports.
      - prompt: "Tighten this text: {previous}"
        tier: fast
    done_when: It is under 100 words, and corrects at least one myth.
