#!/usr/bin/env bash
# Installs the end-to-end tools, and runs the suite against dist/ with no network but loopback.
# Usage: run.sh [vitest filters and options]
# KEELSON_E2E_TOOLS limits the tools to the groups that it lists.
set -euo pipefail
cd "$(dirname "$0")/../.."

read -ra groups <<<"${KEELSON_E2E_TOOLS:-}"
tools=$(bash test/e2e/install.sh "${groups[@]}")

scratch=$(mktemp -d -t keelson-e2e.XXXXXX)
clean_up() {
  # A lab machine removes its own cgroups, unless the run was killed. Its processes then take a while to end.
  for _ in {1..20}; do
    find /sys/fs/cgroup -depth -type d -path "*/${scratch##*/}-*" -delete 2>/dev/null && break
    sleep 0.5
  done
  if [[ -n ${KEELSON_E2E_KEEP:-} ]]; then echo "Keeping the scratch folder $scratch"; else rm -rf "$scratch"; fi
}
trap clean_up EXIT
mkdir "$scratch/home"

# In a process namespace of its own, no mock outlives the run, however it ends.
namespaces=(--net --pid --fork --kill-child --mount-proc)
((EUID == 0)) || namespaces+=(--map-root-user)

# An empty environment and home keep the caller's cloud credentials, profiles and proxies out.
# shellcheck disable=SC2016 # The inner shell expands these.
env -i PATH="$PATH:/usr/sbin:/sbin" HOME="$scratch/home" TMPDIR="$scratch" LANG=C.UTF-8 NO_COLOR=1 CI="${CI:-}" \
  KEELSON_E2E_SEED="${KEELSON_E2E_SEED:-}" KEELSON_E2E_STARTS="${KEELSON_E2E_STARTS:-}" \
  KEELSON_E2E_REFUSED="${KEELSON_E2E_REFUSED:-}" KEELSON_E2E_FOCUS="${KEELSON_E2E_FOCUS:-}" \
  KEELSON_E2E_CHARTS="${KEELSON_E2E_CHARTS:-}" \
  AWS_ACCESS_KEY_ID=testing AWS_SECRET_ACCESS_KEY=testing AWS_EC2_METADATA_DISABLED=true \
  unshare "${namespaces[@]}" bash -euc '
    ip link set lo up
    eval "$1"
    node_modules/.bin/vitest run --config test/e2e/vitest.config.ts "${@:2}"
    exit' sealed "$tools" "$@"
