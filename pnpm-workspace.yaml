packages:
  - packages/*
linkWorkspacePackages: true
onlyBuiltDependencies:
  - esbuild
ignoredBuiltDependencies:
  - msgpackr-extract
