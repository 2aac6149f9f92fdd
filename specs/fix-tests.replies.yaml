# Scripted replies for fix-tests.yaml. The tools, the tests and the diff are real.
tasks:
  study-money:
    - tools: [{ name: read, input: { path: test/money.test.js } }, { name: read, input: { path: src/money.js } }]
    - "src/money.js:3 prints `cents % 100` as it is, so 305 becomes $3.5. The remainder needs padding to two digits."
  study-total:
    - tools: [{ name: grep, input: { pattern: quantity } }]
    - "src/total.js:3 adds the quantity to the price. It should multiply them."
  fix-money:
    - tools: [{ name: read, input: { path: src/money.js } }]
    - tools:
        - name: edit
          input: { path: src/money.js, old: "${cents % 100}", new: '${String(cents % 100).padStart(2, "0")}' }
        - { name: shell, input: { command: node --test test/money.test.js } }
    - Padded the cents to two digits in src/money.js. test/money.test.js passes.
  fix-total:
    - tools: [{ name: read, input: { path: src/total.js } }]
    - tools:
        - { name: edit, input: { path: src/total.js, old: cents + quantity, new: cents * quantity } }
        - { name: shell, input: { command: node --test test/total.test.js } }
    - Multiplied price by quantity in src/total.js. test/total.test.js passes.
review:
  - json: { approved: true, findings: [] }
