# shellcheck shell=bash disable=SC2154
# The last release of Keelson, from this repository's history.
git -C "$groups/../../.." archive e06e029 | tar --extract
npm ci --no-audit --no-fund
setting KEELSON_LAB_RELEASE "$prefix"
