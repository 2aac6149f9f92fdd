#!/usr/bin/env bash
# Builds a copy of the Action's source in the job's temporary folder, once a job, and gives the outputs `node` and
# `cli`. The job's PATH, its workspace and the Action's own folder stay as they are.
set -euo pipefail

# Leaves the workspace, whose .npmrc or .nvmrc must have no say.
cd "$GITHUB_ACTION_PATH"
sources=(package.json pnpm-lock.yaml pnpm-workspace.yaml tsconfig.json packages scripts)
pack() { tar -cf - --exclude=node_modules --exclude=generated "${sources[@]}"; }
home="$RUNNER_TEMP/wavework-$(pack | cksum | cut -d ' ' -f 1)"

path_if_new_enough='
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major > 20 || (major === 20 && minor >= 19)) console.log(process.execPath);'
node=
for candidate in node "${RUNNER_TOOL_CACHE:-}"/node/*/*/bin/node; do
  node=$("$candidate" -e "$path_if_new_enough" 2>/dev/null) || continue
  [ -z "$node" ] || break
done
if [ -z "$node" ]; then
  echo "::error title=Wavework::Wavework needs Node 20.19 or later, and this runner has none. Add actions/setup-node before this step."
  exit 2
fi

if [ ! -e "$home/built" ]; then
  mkdir -p "$home"
  pack | tar -xf - -C "$home"
  cd "$home"
  PATH="$(dirname "$node"):$PATH"
  export npm_config_cache="${npm_config_cache:-$home/.cache}" npm_config_update_notifier=false
  # No dependency's install script runs: the step's environment holds the job's keys.
  npx --yes --prefer-offline --ignore-scripts "$("$node" -p 'require("./package.json").packageManager')" install \
    --frozen-lockfile --prefer-offline --ignore-scripts --prod=false --loglevel=error \
    --store-dir "${npm_config_store_dir:-$home/.store}" --cache-dir "$home/.cache/pnpm"
  "$node" scripts/build.mjs
  touch built
fi

printf 'node=%s\ncli=%s\n' "$node" "$home/dist/cli.js" >>"$GITHUB_OUTPUT"
