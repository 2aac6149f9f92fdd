# Scripted replies for issue-to-pr.yaml, on projects/invoice with briefs/invoice-issue.md as the issue.
plan:
  - json:
      tasks:
        - id: fix-invoice
          specialist: executor
          prompt: Correct the invoice's total and its formatting. Both are in src/.
          done_when: The record shows npm test passing after the change.
tasks:
  fix-invoice:
    - tools: [{ name: read, input: { path: src/money.js } }, { name: read, input: { path: src/total.js } }]
    - tools:
        - name: edit
          input: { path: src/money.js, old: "${cents % 100}", new: '${String(cents % 100).padStart(2, "0")}' }
        - { name: edit, input: { path: src/total.js, old: cents + quantity, new: cents * quantity } }
        - { name: shell, input: { command: npm test } }
    - total added each quantity to its price, and now multiplies. formatCents pads the cents. npm test passes.
barrier:
  - json:
      verdicts: [{ task: fix-invoice, pass: true, reason: The tests ran and passed. }]
      next: continue
      goal_met: true
      reason: Both faults are fixed.
review:
  - json: { approved: true, findings: [] }
synthesis:
  - An invoice's total now multiplies each price by its quantity, and cents are printed with two digits. `npm test` passes.
