# Fails a pull request that makes a spec worse. OWNER/wavework is a placeholder.
# Pull requests from forks get no secrets, so the job skips them.
name: Evaluate
on:
  pull_request:
    paths: [specs/intent.*]
permissions:
  contents: read

jobs:
  evaluate:
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    env:
      OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
          persist-credentials: false

      # Later pushes to the pull request pay only for the requests that have changed.
      - uses: actions/cache@v6
        with:
          path: .wavework/reuse
          key: wavework-eval-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: wavework-eval-

      - id: base
        uses: OWNER/wavework@v0
        with:
          spec: base/specs/intent.yaml
          cases: specs/intent.cases.csv
          args: --reuse --cost-usd 2

      - id: changed
        uses: OWNER/wavework@v0
        with:
          spec: specs/intent.yaml
          cases: specs/intent.cases.csv
          args: --reuse --cost-usd 2 --baseline ${{ steps.base.outputs.run }}

      - if: always() && steps.changed.outputs.report-file
        uses: actions/upload-artifact@v7
        with:
          name: evaluation-${{ github.run_attempt }}
          path: ${{ steps.changed.outputs.report-file }}
