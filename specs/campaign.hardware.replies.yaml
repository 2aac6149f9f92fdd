# Scripted replies, written by a model, for campaign.yaml with briefs/hardware-weekend.md.
plan:
  - json:
      tasks:
        - id: media
          specialist: media-planner
          prompt: "Decide what to spend where and when. Use the email list, the Facebook page (free posts and paid local
            promotion), the weekly paper and simple in-store signs; add nothing that needs further copy. Keep it
            runnable by one shop owner. Report one table: channel, timing, quantity, unit cost, line total. Use the
            given $280 per quarter page and mark every other price as an estimate or a spending cap. Show the addition
            and any unspent balance; stay within $1,200. The paper's publication day and deadline are unknown, so give
            timing relative to 17 April. State whether sharpening and discount costs are assumed to be outside the
            budget. Limit the schedule to one newspaper ad design (it may repeat), two emails, three Facebook posts,
            one paid Facebook ad and one sign design. At most 300 words."
          needs: []
          done_when:
            Has a table with channel, timing, quantity, unit cost and line total; paper insertions cost $280 each;
            other prices are marked as estimates or caps; the addition is shown, correct and at most $1,200; says how
            the cost of the offer is treated.
          replaces: []
        - id: copy
          specialist: copywriter
          prompt:
            "Write ready-to-use copy around one simple, neighbourly idea: one quarter-page newspaper ad (at most 70
            words), two emails with subject lines (announcement and day-before reminder, at most 110 words each),
            three Facebook posts (announcement, reminder, opening morning, at most 50 words each), one paid Facebook
            ad (headline and at most 40 words) and one in-store sign (at most 25 words). Every piece names the store,
            the dates and both offers. Invent no conditions, turnaround times, prices or claims. Use bracketed
            placeholders for address and hours. Report the labelled copy, then a short list of details the owner must
            fill in or confirm."
          needs: []
          done_when:
            Contains one newspaper ad, two emails with subject lines, three Facebook posts, one paid Facebook ad and
            one sign, within the word limits; each names Elm Street Hardware, 17 and 18 April, free mower-blade
            sharpening and 20% off seeds and soil; unknown details are placeholders and no terms or claims are
            invented.
          replaces: []
tasks:
  media:
    - |
      | Channel | Timing | Quantity | Unit cost | Line total |
      |---|---|---|---|---|
      | Weekly paper, quarter page | Last two issues before 17 April | 2, same design | $280 (given) | $560 |
      | Paid Facebook ad, town plus 10 miles | 8–17 April | 1 ad, 10 days | $30/day (cap) | $300 |
      | Emails to 640 subscribers | Announcement 7 April; reminder 16 April | 2 | $0 (estimate, existing email tool) | $0 |
      | Facebook posts | Announcement 7 April; reminder 14 April; opening morning 17 April | 3 | $0 (estimate, unpaid) | $0 |
      | Signs: door, window, till, seed aisle | 3–18 April | 4, same design | $15 (estimate) | $60 |

      **Total:** $560 + $300 + $0 + $0 + $60 = **$920**.

      **Unspent:** $1,200 − $920 = **$280**. Keep it for any tax, ad layout fees or higher printing costs.

      **Offer costs:** Sharpening labour and supplies, and the 20% discount, are assumed to be outside the $1,200.

      **Book first:** Call the paper by 24 March to confirm its publication day, artwork deadline and whether layout is included. Order the signs that week.
  copy:
    - |
      **Newspaper ad**

      **Sharp blades. Fresh starts.**
      Spring weekend at Elm Street Hardware, 17 and 18 April.

      Free mower-blade sharpening
      20% off seeds and soil

      Bring us your blade, neighbour, and pick out something to grow.
      [Address] · [Hours]

      **Email 1: announcement**

      Subject: Free mower-blade sharpening, 17 and 18 April

      Hello neighbour,

      How's that mower blade looking after the winter?

      Bring it to Elm Street Hardware on 17 and 18 April for our spring weekend. We're offering free mower-blade sharpening and 20% off seeds and soil, so you can get the lawn and garden ready in one trip.

      Put it on the calendar, and tell the folks next door.

      Elm Street Hardware
      [Address] · [Hours]

      **Email 2: day-before reminder**

      Subject: Tomorrow: sharp blades, fresh starts

      Hello neighbour,

      Our spring weekend starts tomorrow. Join us on 17 and 18 April for free mower-blade sharpening and 20% off seeds and soil.

      Two small jobs for tonight: dig out the blade and make your planting list.

      See you soon,
      Elm Street Hardware
      [Address] · [Hours]

      **Facebook post 1: announcement**

      Sharp blades. Fresh starts. Come to Elm Street Hardware on 17 and 18 April for free mower-blade sharpening and 20% off seeds and soil. Bring a neighbour! [Address] · [Hours]

      **Facebook post 2: reminder**

      What are you planting this year? Get 20% off seeds and soil, plus free mower-blade sharpening, at Elm Street Hardware on 17 and 18 April. Just a few days to go! [Address] · [Hours]

      **Facebook post 3: opening morning**

      Morning, neighbours! Spring weekend is here at Elm Street Hardware. Stop by today or tomorrow, 17 and 18 April, for free mower-blade sharpening and 20% off seeds and soil. [Address] · [Hours]

      **Paid Facebook ad**

      Headline: Free mower-blade sharpening

      Get spring started, neighbour. Visit Elm Street Hardware on 17 and 18 April for free mower-blade sharpening and 20% off seeds and soil. [Address] · [Hours]

      **In-store sign**

      **Sharp blades. Fresh starts.**
      Free mower-blade sharpening
      20% off seeds and soil
      17 and 18 April
      Elm Street Hardware

      **To fill in or confirm**
      - Address and hours for both days.
      - Whether customers must remove the blade or can bring the whole mower.
      - Whether sharpening is while-you-wait or drop-off.
      - Any blade limit or discount exclusions; the copy states none.
barrier:
  - json:
      verdicts:
        - task: media
          reason: Complete table, prices labelled, $920 total is correct and within budget, and offer costs are addressed.
          pass: true
        - task: copy
          reason:
            All eight pieces are within limits and name the store, dates and both offers; unknowns are placeholders or
            flagged for confirmation.
          pass: true
      decisions:
        - Email 1's phrase 'in one trip' could suggest while-you-wait sharpening, which is unconfirmed, so drop those
          three words in the final answer.
      facts:
        - The plan spends $920 (two newspaper ads $560, Facebook ad capped at $300, four signs estimated at $60),
          leaving $280 of the $1,200 in reserve.
        - Sharpening costs and the 20% discount are assumed to be outside the budget.
        - The owner must supply address and hours, and confirm blade removal, while-you-wait or drop-off service, any
          limits or exclusions, and the paper's deadline.
      rejected: []
      reason: The passed reports give finished copy for every scheduled channel and a spending list within budget.
      goal_met: true
      next: continue
synthesis:
  - |
    Spend **$920** on two newspaper ads, a Facebook ad and four signs, and keep **$280** in reserve. Add your address and hours to the wording below before you use it.

    **First step:** call the paper by 24 March to confirm its publication day, artwork deadline and whether layout is included. Order the signs that week.

    ## What to spend where

    | Channel | Timing | Quantity | Unit cost | Line total |
    |---|---|---|---|---|
    | Weekly paper, quarter page | Last two issues before 17 April | 2, same design | $280 (given) | $560 |
    | Paid Facebook ad, town plus 10 miles | 8–17 April | 1 ad, 10 days | $30/day (cap) | $300 |
    | Emails to 640 subscribers | Announcement 7 April; reminder 16 April | 2 | $0 (estimate, existing email tool) | $0 |
    | Facebook posts | Announcement 7 April; reminder 14 April; opening morning 17 April | 3 | $0 (estimate, unpaid) | $0 |
    | Signs: door, window, till, seed aisle | 3–18 April | 4, same design | $15 (estimate) | $60 |
    | **Total** | | | | **$920** |

    Keep the remaining $280 for any tax, ad layout fees or higher printing costs.

    ## The words for the ads

    ### Newspaper ad

    **Sharp blades. Fresh starts.**
    Spring weekend at Elm Street Hardware, 17 and 18 April.

    Free mower-blade sharpening
    20% off seeds and soil

    Bring us your blade, neighbour, and pick out something to grow.
    [Address] · [Hours]

    ### Email 1: announcement

    Subject: Free mower-blade sharpening, 17 and 18 April

    Hello neighbour,

    How's that mower blade looking after the winter?

    Bring it to Elm Street Hardware on 17 and 18 April for our spring weekend. We're offering free mower-blade sharpening and 20% off seeds and soil, so you can get the lawn and garden ready.

    Put it on the calendar, and tell the folks next door.

    Elm Street Hardware
    [Address] · [Hours]

    ### Email 2: day-before reminder

    Subject: Tomorrow: sharp blades, fresh starts

    Hello neighbour,

    Our spring weekend starts tomorrow. Join us on 17 and 18 April for free mower-blade sharpening and 20% off seeds and soil.

    Two small jobs for tonight: dig out the blade and make your planting list.

    See you soon,
    Elm Street Hardware
    [Address] · [Hours]

    ### Facebook post 1: announcement

    Sharp blades. Fresh starts. Come to Elm Street Hardware on 17 and 18 April for free mower-blade sharpening and 20% off seeds and soil. Bring a neighbour! [Address] · [Hours]

    ### Facebook post 2: reminder

    What are you planting this year? Get 20% off seeds and soil, plus free mower-blade sharpening, at Elm Street Hardware on 17 and 18 April. Just a few days to go! [Address] · [Hours]

    ### Facebook post 3: opening morning

    Morning, neighbours! Spring weekend is here at Elm Street Hardware. Stop by today or tomorrow, 17 and 18 April, for free mower-blade sharpening and 20% off seeds and soil. [Address] · [Hours]

    ### Paid Facebook ad

    Headline: Free mower-blade sharpening

    Get spring started, neighbour. Visit Elm Street Hardware on 17 and 18 April for free mower-blade sharpening and 20% off seeds and soil. [Address] · [Hours]

    ### In-store sign

    **Sharp blades. Fresh starts.**
    Free mower-blade sharpening
    20% off seeds and soil
    17 and 18 April
    Elm Street Hardware

    ## To confirm before you publish

    - **Address and hours:** fill these in for both days.
    - **Sharpening:** decide whether customers must remove the blade or can bring the whole mower, and whether it is while-you-wait or drop-off.
    - **Limits:** the ads state no blade limit or discount exclusions, so add any that apply.
    - **Estimated prices:** signs at $15 each and email at $0 are estimates. Get a printer's quote and check your email plan. The Facebook figure is a spending cap for you to set.
    - **Cost of the offer:** sharpening labour, supplies and the 20% discount are assumed to be outside the $1,200. If the budget must cover them, cost them before booking.
