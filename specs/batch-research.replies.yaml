# Every row of a batch gets these same scripted replies.
tasks:
  profile:
    - json: { summary: An embedded database that keeps its data in local files., licence: unknown }
  verdict:
    - json: { worth_a_trial: true, licence: unknown, why: "It needs no server, which suits a desktop app." }
