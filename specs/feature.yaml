# It changes files, so give it a copy of the sample project:
#   cp -r specs/projects/invoice /tmp/invoice
#   wavework run specs/feature.yaml --workspace /tmp/invoice --replies specs/feature.replies.yaml
inputs:
  feature:
    description: What to build
    default: Add a percentage discount, rounded to whole cents, with a test and a line in a README.
goal: "Build this in the workspace's project: {inputs.feature}"
