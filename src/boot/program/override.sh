# shellcheck shell=bash
# The scripts in standalone/ are read last, and change shared functions from outside. An edit to a shared script would
# make every machine stale on every cloud.

# override FUNCTION REPLACEMENT
override() {
  local definition
  definition=$(declare -f "$1")
  eval "before_$2${definition#"$1"}"
  eval "$1() { $2 \"\$@\"; }"
}

# overridden ARGUMENT...: in a replacement, calls the function that it replaced.
overridden() { "before_${FUNCNAME[1]}" "$@"; }
