#!/usr/bin/env bash
# Makes bubblewrap work on an Ubuntu runner. Each change is made only if the sandbox still fails without it.
set -euo pipefail

works() { bwrap --unshare-all --ro-bind / / --proc /proc --dev /dev /bin/sh -c : 2>/dev/null; }
as_root() { if command -v sudo >/dev/null; then sudo -n "$@"; else "$@"; fi; }
install() { as_root apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=60 bubblewrap >/dev/null; }

if ! command -v bwrap >/dev/null; then
  echo "Installing bubblewrap for the sandbox."
  # An image's package lists may be out of date.
  install 2>/dev/null || { as_root apt-get update -qq && install; }
fi
if ! works; then
  echo "Allowing user namespaces for the sandbox."
  as_root sysctl -qw kernel.apparmor_restrict_unprivileged_userns=0
fi
