# Scripted replies, written by a model, for campaign.yaml with briefs/saas-launch.md.
plan:
  - json:
      tasks:
        - id: research
          specialist: market-researcher
          prompt:
            Profile the buyer and influencers, their pains, buying triggers, objections and where to reach them. Position
            Ledgerline against spreadsheets and enterprise suites. Propose a definition of a qualified demo request.
            Mark everything beyond the brief as an assumption. At most 350 words.
          needs: []
          done_when:
            Names a primary buyer, three objections and places to reach buyers; compares both alternatives; defines a
            qualified demo request; marks assumptions.
          replaces: []
        - id: idea
          specialist: creative-director
          prompt:
            Choose one campaign idea, with a tagline, tone and three supporting messages. Use only the brief's facts and
            attribute the close result to the twelve beta teams. Name two dropped ideas and why. At most 250 words.
          needs:
            - research
          done_when: Gives one idea, tagline, tone, three messages and two dropped ideas with reasons; invents no claims.
          replaces: []
        - id: media
          specialist: media-planner
          prompt:
            Choose at most four channels. Give a table of spend, assumed cost per qualified demo request and expected
            requests per channel, with production and contingency lines. Add a ten-week schedule, the copy assets
            needed and checkpoints for moving spend. Mark rates as assumptions. At most 450 words.
          needs:
            - research
          done_when:
            Table totals at most $180,000 including production and forecasts requests per channel against 400; includes
            a ten-week schedule, asset list and checkpoints; marks assumptions.
          replaces: []
        - id: copy
          specialist: copywriter
          prompt:
            Write finished copy on the chosen idea for each channel in the media plan, plus a short demo landing page.
            Open with the idea and tagline. Use only the brief's facts, attributing the close result to the beta. At
            most 700 words.
          needs:
            - idea
            - media
          done_when:
            States the idea and tagline; has finished copy with a demo call to action for every planned channel and the
            landing page; invents no claim, figure or testimonial.
          replaces: []
        - id: budget
          specialist: budget-analyst
          prompt:
            Check the media plan's sums and whether it can reach 400 qualified requests, including if costs per request
            run 25% higher. Reproduce the full spend table, schedule and checkpoints, flagging any corrections. At
            most 500 words.
          needs:
            - media
          done_when:
            Shows arithmetic for total spend, forecast and downside; gives a verdict on budget and target; includes the
            full spend table, schedule and checkpoints.
          replaces: []
tasks:
  research:
    - |
      **From the brief:** US finance teams at companies of 200–2,000 people; $1,500 a month; two-week setup; twelve beta teams cut their close from nine working days to five.

      **Audience (all assumptions)**
      - **Primary buyer:** the Controller, who owns the close.
      - **Influencers:** CFO or VP Finance (approves), accounting managers (use it), IT (reviews security).
      - **Pains:** chasing status, version errors, late nights, late reporting.
      - **Triggers:** a painful audit, a new finance leader, added entities, a bad quarter-end.
      - **Where:** LinkedIn, high-intent search, accounting newsletters and controller community webinars. Buyers are most receptive mid-month, after the close.

      **Objections (assumptions) and answers**
      1. "Spreadsheets are free." Point to the four working days saved in the beta.
      2. "We have no time to switch." Setup takes two weeks.
      3. "Is it secure, and does it fit our ERP?" The brief has no evidence; get answers before launch.

      **Alternatives**

      | Option | Setup | Strength | Weakness |
      |---|---|---|---|
      | Spreadsheets | Already in use | Familiar, cheap (assumption) | Manual, error-prone (assumption) |
      | Enterprise suites | Six months | Broad features (assumption) | Costly, needs IT (assumption) |
      | Ledgerline | Two weeks | Beta close of five days, down from nine | Evidence limited to twelve teams |

      **Proposed position:** a faster close without a six-month project.

      **Qualified demo request (proposed):** a request with a valid work email from an accounting manager or more senior finance person at a US company of 200–2,000 people, considering a change within six months. Count once per company.
  idea:
    - |
      **Idea: Four Days Back.** Every piece shows a calendar of nine working days with the last four cleared, labeled as the result of twelve beta teams. It asks Controllers what they would do with that time.

      **Tagline:** A faster close. No six-month project.

      **Tone:** Calm, precise and a little dry, one Controller to another. Never mock spreadsheets or promise the beta result to everyone.

      **Messages**
      1. **Proof:** Twelve beta teams cut their close from nine working days to five.
      2. **Setup:** Ledgerline takes two weeks to set up. Enterprise suites take six months.
      3. **Price:** $1,500 a month. Request a demo and judge whether it adds up.

      **Dropped**
      - **"Break Up With Spreadsheets":** belittles the buyer's own work and ignores those considering suites.
      - **"Close in Five, Guaranteed":** twelve beta teams cannot support a guarantee.
  media:
    - |
      All rates and forecasts are assumptions.

      | Line | Spend | Cost per qualified request | Requests |
      |---|---|---|---|
      | LinkedIn | $60,000 | $400 | 150 |
      | Paid search | $42,000 | $300 | 140 |
      | Accounting newsletters | $28,000 | $350 | 80 |
      | Two controller community webinars | $20,000 | $400 | 50 |
      | Production and tracking | $20,000 | n/a | 0 |
      | Contingency | $10,000 | n/a | 0 |
      | **Total** | **$180,000** | | **420** |

      The forecast is 20 above the target of 400, counting each company once.

      **Schedule** (assumes week 1 starts a month)

      | Weeks | Activity | Media spend |
      |---|---|---|
      | 1–2 | Produce assets, test tracking, get security and ERP answers | $0 |
      | 3–4 | Launch search and LinkedIn; first newsletter | $32,000 |
      | 5–6 | Lighter LinkedIn during the close; search continues | $22,000 |
      | 7–8 | Scale best ads; two newsletters; first webinar | $58,000 |
      | 9–10 | Retarget; last newsletter; second webinar early in week 9, before the close | $38,000 |

      **Copy assets**
      - Two LinkedIn ads and one retargeting ad
      - One search ad: three headlines (30 characters each), two descriptions (90 each)
      - One newsletter placement
      - Webinar invitation and follow-up email
      - Demo landing page with qualifying form

      **Checkpoints** (cumulative qualified requests)
      - **End of week 4: 90.** Pause ads above $500 per request.
      - **End of week 6: 155.** If behind, release contingency to the cheapest channel with room to grow.
      - **End of week 8: 315.** Move uncommitted spend to the best two channels.
  copy:
    - |
      **Idea:** Four Days Back
      **Tagline:** A faster close. No six-month project.
      **Visual:** Nine working days, the last four cleared. Caption: "Result of twelve beta teams."

      **LinkedIn 1: What would you do with four days back?**
      Twelve beta teams cut their close from nine working days to five with Ledgerline. A variance you'd enjoy explaining. **Request a demo.**

      **LinkedIn 2: A faster close. No six-month project.**
      Enterprise suites take six months to set up. Ledgerline takes two weeks. **Request a demo.**

      **Retargeting: You'll want the numbers.**
      $1,500 a month. Two weeks to set up. Four working days back for twelve beta teams. **Request a demo.**

      **Search**
      Headlines: Ledgerline Month-End Close / Set Up in Two Weeks / Request a Demo
      - Twelve beta teams cut their close from nine working days to five. Request a demo.
      - A faster close. No six-month project. Ledgerline is $1,500 a month.

      **Newsletter: Any plans for days six to nine?**
      Twelve finance teams used to spend them closing. In the Ledgerline beta, they finished in five working days. Setup takes two weeks, and it costs $1,500 a month. **Request a demo.**

      **Webinar invitation: Four Days Back**
      Twelve beta teams cut their close from nine working days to five. Join us on [date, time] for a look at Ledgerline and its two-week setup. **Save your seat**, or **request a demo.**

      **Follow-up subject: Now, about your close**
      Thanks for joining us. For your CFO: Ledgerline costs $1,500 a month, takes two weeks to set up, and gave twelve beta teams four working days back. See whether it adds up for you. **Request a demo.**

      **Landing page: A faster close. No six-month project.**
      Ledgerline is the month-end close tool for finance teams at companies of 200 to 2,000 people.
      - Twelve beta teams went from nine working days to five.
      - Setup takes two weeks. Enterprise suites take six months.
      - $1,500 a month.

      What would you do with four days back?
      Form: Name, work email, title, company, country, employee count, "Considering a change within six months?"
      Button: **Request a demo**
  budget:
    - |
      **Verdict:** on budget, and reaches 400 at the assumed rates, but only narrowly. No arithmetic corrections.

      | Line | Spend | Assumed cost per request | Requests (spend ÷ cost) |
      |---|---|---|---|
      | LinkedIn | $60,000 | $400 | 150 |
      | Paid search | $42,000 | $300 | 140 |
      | Accounting newsletters | $28,000 | $350 | 80 |
      | Two controller webinars | $20,000 | $400 | 50 |
      | Production and tracking | $20,000 | n/a | 0 |
      | Contingency | $10,000 | n/a | 0 |
      | **Total** | **$180,000** | | **420** |

      - Spend ($000): 60 + 42 + 28 + 20 = 150 media; 150 + 20 + 10 = 180.
      - Forecast: 150 + 140 + 80 + 50 = 420. Costs can rise 5% (420 ÷ 400).
      - Costs 25% higher: 420 ÷ 1.25 = **336**, 64 short.
      - With contingency in search: $10,000 ÷ $375 = 26 more, giving **362**, 38 short. Closing that gap costs 38 × $375 = $14,250 over budget, if search can scale.

      **Schedule** (week 1 starts a month)

      | Weeks | Activity | Media | Checkpoint (cumulative) |
      |---|---|---|---|
      | 1–2 | Assets, tracking, security and ERP answers | $0 | |
      | 3–4 | Launch search and LinkedIn; first newsletter | $32,000 | 90; pause ads above $500 per request |
      | 5–6 | Lighter LinkedIn during close; search continues | $22,000 | 155; if behind, release contingency to cheapest channel with room |
      | 7–8 | Scale best ads; two newsletters; first webinar | $58,000 | 315; move uncommitted spend to best two channels |
      | 9–10 | Retarget; last newsletter; second webinar early in week 9 | $38,000 | 420 forecast |

      Phasing ($000): 32 + 22 + 58 + 38 = 150. At the blended $357 per request, cumulative spend yields about 90, 151 and 314, close to the checkpoints.
barrier:
  - json:
      verdicts:
        - task: research
          reason: Meets every criterion, with assumptions marked.
          pass: true
      decisions:
        - Position Ledgerline as a faster close without a six-month project.
        - Target the Controller as the assumed primary buyer, with the CFO or VP Finance approving and accounting
          managers and IT influencing.
        - A qualified demo request, counted once per company, has a valid work email and comes from an accounting
          manager or more senior finance person at a US company of 200–2,000 people considering a change within six
          months.
        - "Make no security or ERP-fit claims: the brief has no evidence, and answers are needed before launch."
      facts:
        - Buyers are assumed reachable through LinkedIn, high-intent search, accounting newsletters and controller
          webinars, and most receptive mid-month.
        - "Assumed objections are that spreadsheets are free (answer: four working days saved by twelve beta teams),
          no time to switch (answer: two-week setup), and security and ERP fit (unanswered)."
      rejected: []
      reason: Research is done; the idea, media plan, copy and budget check are still needed.
      goal_met: false
      next: continue
  - json:
      verdicts:
        - task: idea
          reason: All elements present; no invented claims.
          pass: true
        - task: media
          reason: Totals $180,000, with forecast, schedule, assets, checkpoints and marked assumptions.
          pass: true
      decisions:
        - The idea is Four Days Back, shown as a nine-working-day calendar with the last four cleared and labeled as
          the result of twelve beta teams.
        - The tagline is 'A faster close. No six-month project.'
        - The tone is calm, precise and a little dry, never mocking spreadsheets or promising everyone the beta result.
        - The three messages are the beta close of five days instead of nine, two-week setup against six months, and
          $1,500 a month.
        - The $180,000 splits into LinkedIn $60,000, search $42,000, newsletters $28,000, two webinars $20,000,
          production $20,000 and contingency $10,000.
      facts:
        - "At assumed rates the plan forecasts 420 qualified requests: LinkedIn 150, search 140, newsletters 80 and
          webinars 50."
        - Weeks 1–2 are production and media runs in weeks 3–10, with cumulative checkpoints of 90, 155 and 315
          requests at weeks 4, 6 and 8.
      rejected:
        - "'Break Up With Spreadsheets' belittles the buyer's work and ignores suite shoppers."
        - "'Close in Five, Guaranteed' cannot be supported by twelve beta teams."
      reason: Copy and the budget check remain.
      goal_met: false
      next: continue
  - json:
      verdicts:
        - task: copy
          reason: Covers every channel and the landing page with demo calls to action and no invented claims.
          pass: true
        - task: budget
          reason: Arithmetic is correct; verdict, table, schedule and checkpoints are included.
          pass: true
      decisions: []
      facts:
        - The 420 forecast allows only a 5% rise in costs per request before missing 400.
        - Costs 25% higher yield 336 requests, or 362 with contingency, and reaching 400 would take about $14,250 over
          budget if search can scale.
        - Webinar dates and times still need filling in.
      rejected: []
      reason: Audience, idea, copy, media plan and budget check are complete.
      goal_met: true
      next: continue
synthesis:
  - |
    # Ledgerline launch: Four Days Back

    The ten-week plan spends $180,000 and forecasts **420 qualified demo requests** against your target of 400. The forecast rests on assumed costs per request, and a rise of more than 5% would miss the target.

    ## Audience and idea
    - **Buyer:** the Controller. The CFO or VP Finance approves; accounting managers and IT influence.
    - **Tagline:** A faster close. No six-month project.
    - **Visual:** nine working days, the last four cleared, captioned "Result of twelve beta teams."
    - **Tone:** calm, precise and a little dry. Never mock spreadsheets or promise everyone the beta result.
    - **Qualified request:** a valid work email from an accounting manager or more senior finance person at a US company of 200–2,000 people, considering a change within six months. Each company counts once.

    ## Budget
    | Line | Spend | Assumed cost per request | Requests (spend ÷ cost) |
    |---|---|---|---|
    | LinkedIn | $60,000 | $400 | 150 |
    | Paid search | $42,000 | $300 | 140 |
    | Accounting newsletters | $28,000 | $350 | 80 |
    | Two controller webinars | $20,000 | $400 | 50 |
    | Production and tracking | $20,000 | n/a | 0 |
    | Contingency | $10,000 | n/a | 0 |
    | **Total** | **$180,000** | | **420** |

    ## Schedule
    Checkpoints count qualified requests.

    | Weeks | Activity | Media | Checkpoint (cumulative) |
    |---|---|---|---|
    | 1–2 | Assets, tracking, security and ERP answers | $0 | |
    | 3–4 | Launch search and LinkedIn; first newsletter | $32,000 | 90; pause ads above $500 per request |
    | 5–6 | Lighter LinkedIn during close; search continues | $22,000 | 155; if behind, release contingency to cheapest channel with room |
    | 7–8 | Scale best ads; two newsletters; first webinar | $58,000 | 315; move uncommitted spend to best two channels |
    | 9–10 | Retarget; last newsletter; second webinar early in week 9 | $38,000 | 420 forecast |

    ## Copy
    **LinkedIn 1: What would you do with four days back?**
    Twelve beta teams cut their close from nine working days to five with Ledgerline. A variance you'd enjoy explaining. **Request a demo.**

    **LinkedIn 2: A faster close. No six-month project.**
    Enterprise suites take six months to set up. Ledgerline takes two weeks. **Request a demo.**

    **Retargeting: You'll want the numbers.**
    $1,500 a month. Two weeks to set up. Four working days back for twelve beta teams. **Request a demo.**

    **Search**
    Headlines: Ledgerline Month-End Close / Set Up in Two Weeks / Request a Demo
    - Twelve beta teams cut their close from nine working days to five. Request a demo.
    - A faster close. No six-month project. Ledgerline is $1,500 a month.

    **Newsletter: Any plans for days six to nine?**
    Twelve finance teams used to spend them closing. In the Ledgerline beta, they finished in five working days. Setup takes two weeks, and it costs $1,500 a month. **Request a demo.**

    **Webinar invitation: Four Days Back**
    Twelve beta teams cut their close from nine working days to five. Join us on [date, time] for a look at Ledgerline and its two-week setup. **Save your seat**, or **request a demo.**

    **Follow-up subject: Now, about your close**
    Thanks for joining us. For your CFO: Ledgerline costs $1,500 a month, takes two weeks to set up, and gave twelve beta teams four working days back. See whether it adds up for you. **Request a demo.**

    **Landing page: A faster close. No six-month project.**
    Ledgerline is the month-end close tool for finance teams at companies of 200 to 2,000 people.
    - Twelve beta teams went from nine working days to five.
    - Setup takes two weeks. Enterprise suites take six months.
    - $1,500 a month.

    What would you do with four days back?
    Form: Name, work email, title, company, country, employee count, "Considering a change within six months?"
    Button: **Request a demo**

    ## Assumptions and open items
    - **Costs are untested.** At 25% higher, the plan yields 336 requests, or 362 with contingency. Reaching 400 would then take about $14,250 over budget, if search can scale. Vendor quotes and week 4 results will test the rates.
    - **The buyer profile and channel fit are assumptions.** Check them with the beta teams, and agree the definition of "qualified" with sales.
    - **Security and ERP fit are unanswered.** The copy claims neither; get answers before ads start in week 3.
    - **Dates are not set.** The schedule assumes week 1 starts a month, and the webinar invitation needs dates and times.
