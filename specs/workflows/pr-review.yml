# Save this in .github/workflows/, and pr-review.yaml in .github/. OWNER/wavework is a placeholder.
name: Review
on:
  # To review forks too, see "Pull requests from forks" in Wavework's docs/action.md.
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review]
permissions:
  contents: read
  pull-requests: write
concurrency:
  group: review-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    # GitHub gives your secrets neither to forks nor to Dependabot.
    if: >-
      !github.event.pull_request.draft &&
      github.event.pull_request.head.repo.full_name == github.repository &&
      github.actor != 'dependabot[bot]'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          # The spec and config come from here. By default this event would check out the pull request's own.
          ref: ${{ github.event.repository.default_branch }}
          path: base
          fetch-depth: 0
          persist-credentials: false

      # The job has your secrets, so add no step that installs, builds or runs anything in pr/.
      - name: Lay out the pull request as plain files
        id: files
        working-directory: base
        shell: bash
        env:
          BASE_SHA: ${{ github.event.pull_request.base.sha }}
          HEAD_SHA: ${{ github.event.pull_request.head.sha }}
          GH_TOKEN: ${{ github.token }}
          MOST_BYTES: "400000"
          # With no config, the pull request's .gitattributes has no filter to call.
          GIT_CONFIG_GLOBAL: /dev/null
          GIT_CONFIG_NOSYSTEM: "1"
        run: |
          git -c 'credential.helper=!gh auth git-credential' fetch -q --no-tags --no-recurse-submodules origin "$HEAD_SHA"
          git -c core.symlinks=false worktree add -q --detach ../pr "$HEAD_SHA"
          rm -rf ../pr/.git ../pr/.wavework
          # Made here, the diff follows the base's attributes, so the pull request cannot mark its files as binary.
          git diff --no-ext-diff --no-textconv "$BASE_SHA...$HEAD_SHA" >../raw.diff
          if [ "$(wc -c <../raw.diff)" -gt "$MOST_BYTES" ]; then
            echo "note=Not reviewed: the diff is larger than $MOST_BYTES bytes. Split the pull request." | tee -a "$GITHUB_OUTPUT"
            exit 1
          fi
          # Inputs must be UTF-8 text. jq replaces the bytes that are not.
          tr -d '\0' <../raw.diff | jq -Rsj . >../pr.diff

      - name: Review
        id: review
        uses: OWNER/wavework@v0
        with:
          spec: base/.github/pr-review.yaml
          inputs: |
            title: ${{ toJSON(github.event.pull_request.title) }}
          args: --workspace pr -f diff=pr.diff
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}

      - name: Post the comment, or update the last one
        if: ${{ !cancelled() }}
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          TEXT: ${{ steps.review.outputs.output || steps.files.outputs.note || 'The review did not finish. See the log of the job.' }}
        run: |
          # Indented, the model's text is a code block: it can mention nobody, and load or link to nothing.
          jq -n '{body: ("<!-- wavework-review -->\n### Review\n\n    " + (env.TEXT | gsub("\r"; "") | split("\n") | join("\n    ")))[:60000]}' >comment.json
          issues="repos/$GITHUB_REPOSITORY/issues"
          id=$(gh api --paginate "$issues/$NUMBER/comments" |
            jq -s 'add | map(select(.user.type == "Bot" and (.body | startswith("<!-- wavework-review -->")))) | last.id // empty')
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$issues/comments/$id" --input comment.json
          else
            gh api --silent --method POST "$issues/$NUMBER/comments" --input comment.json
          fi
