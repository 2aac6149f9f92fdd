# wavework run specs/campaign.yaml -f brief=specs/briefs/saas-launch.md
description: Plans a marketing campaign. The supervisor decides which specialists the brief calls for.
inputs:
  brief: { description: The campaign brief }
specialists:
  market-researcher:
    description: Studies audiences and rivals.
    instructions: You study audiences and rivals. Work from the brief, and mark everything else as an assumption.
  creative-director:
    description: Chooses the campaign's one idea and its tone.
    instructions: You choose one idea that a campaign can carry, and say which others you dropped and why.
  copywriter:
    description: Writes finished copy for each channel.
    instructions: You write finished, specific campaign copy. Invent no claim, figure or testimonial.
  media-planner:
    tier: fast
    description: Picks channels, timing and spend.
    instructions: You pick channels and timing, and give the spend for each in a table.
  budget-analyst:
    tier: fast
    description: Checks that the spend adds up and can reach the target.
    instructions: You check that the sums add up and stay within the budget. Show your arithmetic.
goal: "Plan this campaign: {inputs.brief}"
