# shellcheck shell=bash
# Ways to run a step.

# once NAME COMMAND...: runs it until it has succeeded once on this machine.
once() {
  [[ ! -e $STATE_DIR/done/$1 ]] || return 0
  "${@:2}"
  sync --file-system /etc/kubernetes
  mark_done "$1"
}

mark_done() {
  [[ -d $STATE_DIR/done ]] || mkdir -p "$STATE_DIR/done"
  : >"$STATE_DIR/done/$1"
}

# optional FUNCTION: runs it if this machine has it. Only groups that use a feature get its script.
optional() { if declare -F "$1" >/dev/null; then "$1"; fi; }

# together COMMAND ARGUMENT...: runs it for every argument at once.
together() {
  local argument job jobs=()
  for argument in "${@:2}"; do
    "$1" "$argument" &
    jobs+=($!)
  done
  for job in "${jobs[@]}"; do wait "$job"; done
}

# keep SECONDS WHAT COMMAND...: repeats it for ever, in the background. With AFTER=SECONDS the first round waits, and so
# leaves the processors to what the cluster is waiting for.
keep() {
  {
    [[ -z ${AFTER:-} ]] || sleep "$AFTER"
    AFTER=''
    while :; do
      RETRY_SECONDS=3 await "${@:2}"
      sleep "$1"
    done
  } &
}
