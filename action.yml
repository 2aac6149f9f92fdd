name: Wavework
description: Run a team of LLM subagents from one YAML file, with every report verified and every change reviewed.
branding:
  icon: layers
  color: blue

inputs:
  spec:
    description: The path of the spec to run. With `cases`, it may be several, one a line.
    required: true
  cases:
    description: A file of test cases. The step then evaluates the spec, as `wavework eval` does.
    default: ""
  inputs:
    description: The spec's inputs, as a YAML map.
    default: ""
  args:
    description: More flags for `wavework run` or `eval`, split as a shell would split them. Nothing in them is expanded or run.
    default: ""
  resume:
    description: If true, go on with the workspace's unfinished run of this spec and these inputs, when it has one.
    default: "false"
  prepare-sandbox:
    description: >-
      Whether to install bubblewrap and allow user namespaces, with sudo, when a spec needs the sandbox and it doesn't
      work. One of auto (on GitHub-hosted runners only), true and false.
    default: auto

outputs:
  status:
    description: done, failed, stopped or interrupted.
    value: ${{ steps.run.outputs.status || 'failed' }}
  output:
    description: The run's result, or the evaluation's table, as text, cut at 100,000 bytes.
    value: ${{ steps.run.outputs.output }}
  run:
    description: The run's or the evaluation's id. Empty if nothing was started.
    value: ${{ steps.run.outputs.run }}
  branch:
    description: The branch that the run made, if it made one.
    value: ${{ steps.run.outputs.branch }}
  result-file:
    description: The path of a JSON file with the whole result, as `wavework run --json` prints it.
    value: ${{ steps.run.outputs.result-file }}
  report-file:
    description: The path of the run's HTML report. Empty if nothing was started.
    value: ${{ steps.run.outputs.report-file }}

runs:
  using: composite
  steps:
    - id: build
      name: Build Wavework
      shell: bash
      run: exec bash "$GITHUB_ACTION_PATH/action/build.sh"
    - id: run
      name: Run the spec
      shell: bash
      env:
        WAVEWORK_NODE: ${{ steps.build.outputs.node }}
        WAVEWORK_CLI: ${{ steps.build.outputs.cli }}
        WAVEWORK_ACTION_SPEC: ${{ inputs.spec }}
        WAVEWORK_ACTION_CASES: ${{ inputs.cases }}
        WAVEWORK_ACTION_INPUTS: ${{ inputs.inputs }}
        WAVEWORK_ACTION_ARGS: ${{ inputs.args }}
        WAVEWORK_ACTION_RESUME: ${{ inputs.resume }}
        WAVEWORK_ACTION_PREPARE_SANDBOX: ${{ inputs.prepare-sandbox }}
      # The runner signals only the step's own process, so Node must replace the shell.
      run: exec "$WAVEWORK_NODE" "$WAVEWORK_CLI" action
