import { duration, grouped } from "../../format.ts";
import { shellWord } from "../../shell-word.ts";
import type { AttemptData, UnitData } from "../shape.ts";
import { Diff } from "./diff.tsx";
import { Entries } from "./entries.tsx";
import { Fold, firstLineOf, Pill } from "./parts.tsx";
import type { View } from "./view.ts";

const rejectionOf = ({ entries }: AttemptData) =>
  entries.find(({ kind, tone }) => kind === "verdict" && tone === "bad");

/** The attempts of a task or an item. Those that a later one replaced are folded. */
export function Attempts({ unit: { attempts }, label, view }: { unit: UnitData; label: string; view: View }) {
  return attempts.map((attempt, index) => {
    const { step, number, round, ms, models, reused, entries, diff } = attempt;
    const isReplaced = attempts[index + 1] !== undefined && attempts[index + 1]?.step === step;
    const rejection = rejectionOf(attempt);
    const wasSentBack = attempts[index + 1]?.round !== undefined;
    const head = (
      <>
        <b>{step ? `Step ${step}, attempt ${number}` : `Attempt ${number}`}</b>
        {round && <Pill>round {round}</Pill>}
        {rejection && <Pill tone="failed">{wasSentBack ? "sent back" : "not accepted"}</Pill>}
        {reused && <Pill>{grouped(reused)} reused</Pill>}
        <span class="subject">{models.join(", ")}</span>
        <span class="under">{ms === undefined ? "not ended" : duration(ms)}</span>
        {isReplaced && rejection?.text && <span class="why">{firstLineOf(rejection.text)}</span>}
      </>
    );
    return (
      <Fold key={`${step} ${number} ${isReplaced}`} class="attempt" open={!isReplaced} head={head}>
        <Entries entries={entries} pictures={view.data.pictures} />
        {diff !== undefined && (
          <div class="entry">
            <h3>Its changes</h3>
            <Diff diff={diff} />
            {!diff && (
              <p class="under">
                They are not in this page. <code>{`wavework show ${view.data.run} ${shellWord(label)} --diff`}</code>{" "}
                prints the latest.
              </p>
            )}
          </div>
        )}
      </Fold>
    );
  });
}
