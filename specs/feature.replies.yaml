# Scripted replies for feature.yaml. The tools, the tests and the diff are real.
plan:
  - json:
      tasks:
        - id: survey
          specialist: researcher
          prompt: Report how this project lays out modules and tests, and how it represents money.
          needs: []
          done_when: Names the source and test folders, the test runner and the unit of money, with paths.
          replaces: []
        - id: build
          specialist: executor
          prompt: Add discount(cents, percent) in src/discount.js, with test/discount.test.js. Touch no other file.
          needs: [survey]
          done_when: Both files exist, and the record shows that the new test ran and passed.
          replaces: []
        - id: document
          specialist: fork
          prompt: Write a short README.md that lists discount(cents, percent) from src/discount.js. Touch no other file.
          needs: [survey]
          done_when: README.md was written and describes the rounding.
          replaces: []
        - id: check-rounding
          specialist: reviewer
          prompt: Check that the code, its test and the README agree on how a discount is rounded.
          needs: [build, document]
          done_when: Gives a verdict on the rounding.
          replaces: []
tasks:
  survey:
    - tools: [{ name: glob, input: { pattern: "**/*" } }, { name: read, input: { path: src/total.js } }]
    - One ES module a function in src/, a node:test file for each in test/. Money is whole cents (src/total.js:1).
  build:
    - tools:
        - name: write
          input:
            path: src/discount.js
            content: |
              /** The price after a percentage discount, to the nearest cent. */
              export function discount(cents, percent) {
                if (!(percent >= 0 && percent <= 100)) throw new RangeError("percent must be from 0 to 100");
                return Math.round((cents * (100 - percent)) / 100);
              }
        - name: write
          input:
            path: test/discount.test.js
            content: |
              import assert from "node:assert/strict";
              import { test } from "node:test";
              import { discount } from "../src/discount.js";

              test("a discount is rounded to whole cents", () => {
                assert.equal(discount(999, 15), 849);
                assert.throws(() => discount(999, 101), RangeError);
              });
        - { name: shell, input: { command: node --test test/discount.test.js } }
    - Added src/discount.js and test/discount.test.js. The new test passes.
  document:
    - tools:
        - name: write
          input:
            path: README.md
            content: |
              # invoice

              `discount(cents, percent)` in `src/discount.js` gives the discounted price, to the nearest cent.
    - Wrote README.md.
  check-rounding:
    - json: { approved: true, findings: [] }
barrier:
  - json:
      verdicts: [{ task: survey, pass: true, reason: It names all three with paths. }]
      decisions: []
      facts: ["Money is whole cents; modules are in src/, and node:test files in test/."]
      rejected: []
      next: continue
      goal_met: false
      reason: The work can start.
  - json:
      verdicts:
        - { task: build, pass: true, reason: Both files were written and the test exited 0. }
        - { task: document, pass: true, reason: The README was written. }
      decisions: [A discount rounds to the nearest cent and refuses a percentage outside 0 to 100.]
      facts: [test/discount.test.js passes.]
      rejected: []
      next: continue
      goal_met: false
      reason: The rounding is still to be checked.
  - json:
      verdicts: [{ task: check-rounding, pass: true, reason: It gives a verdict. }]
      decisions: []
      facts: ["The code, test and README agree on the rounding."]
      rejected: []
      next: continue
      goal_met: true
      reason: The feature is built, tested and documented.
review:
  - json: { approved: true, findings: [] }
synthesis:
  - |
    Added `discount(cents, percent)` in `src/discount.js`. It rounds to the nearest cent, and throws a RangeError for a
    percentage outside 0 to 100. Its new test passes, `README.md` describes it, and the change was reviewed and approved.

    The project's other tests were not run.
