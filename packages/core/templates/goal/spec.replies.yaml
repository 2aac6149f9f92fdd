# Scripted replies for `--replies`. They stand in for the model, the supervisor's calls included.
plan:
  - json:
      tasks:
        - id: audience
          specialist: analyst
          prompt: Say who needs a repair service for bicycles, and what matters most to them.
          needs: []
          done_when: It names an audience and its main concern.
          replaces: []
        - id: announcement
          specialist: writer
          prompt: Write a two-sentence announcement for that audience.
          needs: [audience]
          done_when: It speaks to the audience's main concern.
          replaces: []
tasks:
  audience:
    - Commuters, who cannot go without their bicycle for a day.
  announcement:
    - Leave your bicycle with us on your way to work. Ride it home, mended, the same evening.
barrier:
  - json:
      verdicts: [{ task: audience, pass: true, reason: It names commuters and speed. }]
      decisions: [Write for commuters.]
      facts: [Commuters need their bicycle back the same day.]
      rejected: []
      next: continue
      goal_met: false
      reason: The announcement is still to be written.
  - json:
      verdicts: [{ task: announcement, pass: true, reason: It promises a same-day repair. }]
      decisions: []
      facts: []
      rejected: []
      next: continue
      goal_met: true
      reason: The announcement is written.
synthesis:
  - Leave your bicycle with us on your way to work. Ride it home, mended, the same evening.
