# It changes files, so give it a copy of the sample project:
#   cp -r specs/projects/invoice /tmp/invoice
#   wavework run specs/fix-tests.yaml --workspace /tmp/invoice --replies specs/fix-tests.replies.yaml
description: Takes a project's failing tests from red to green, with two executors side by side.
tasks:
  - id: study-money
    specialist: researcher
    prompt: Find out why test/money.test.js fails. Name the line at fault.
  - id: study-total
    specialist: researcher
    prompt: Find out why test/total.test.js fails. Name the line at fault.

  - id: fix-money
    specialist: executor
    needs: study-money
    prompt: Make test/money.test.js pass. Change only src/money.js.
    check: [{ run: node --test test/money.test.js }]
  - id: fix-total
    specialist: executor
    needs: study-total
    prompt: Make test/total.test.js pass. Change only src/total.js.
    check: [{ run: node --test test/total.test.js }]

# This runs on the finished workspace, and then the diff is reviewed.
check: [{ run: node --test }]
