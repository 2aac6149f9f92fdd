# "Re-run failed jobs" goes on with a run that failed or was cancelled, and pays for nothing twice.
# OWNER/wavework is a placeholder.
name: Article
on:
  workflow_dispatch:
    inputs:
      topic:
        description: What to write about
        required: true
permissions:
  contents: read

jobs:
  write:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - uses: actions/cache/restore@v6
        with:
          path: .wavework/runs
          key: wavework-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: wavework-${{ github.run_id }}-

      - id: wavework
        uses: OWNER/wavework@v0
        with:
          spec: specs/article.yaml
          inputs: |
            topic: ${{ toJSON(inputs.topic) }}
          resume: true
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}

      - if: always() && steps.wavework.outputs.status != 'done'
        uses: actions/cache/save@v6
        with:
          path: .wavework/runs
          key: wavework-${{ github.run_id }}-${{ github.run_attempt }}

      - if: always() && steps.wavework.outputs.report-file
        uses: actions/upload-artifact@v7
        with:
          name: report-${{ github.run_attempt }}
          path: ${{ steps.wavework.outputs.report-file }}
