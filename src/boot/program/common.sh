# shellcheck shell=bash
# What every part of the boot program uses. Starting a program costs more than most steps' own work, so whatever is
# repeated prefers Bash's own means.
set -euo pipefail
shopt -s inherit_errexit nullglob

# shellcheck disable=SC2034 # The other parts read these.
BOOT_DIR=/var/lib/keelson/boot STATE_DIR=/var/lib/keelson RUN_DIR=/run/keelson

# The log has a descriptor of its own, since await captures a step's errors.
exec 3>&2
log() { printf '%s\n' "$*" >&3; }

fail() {
  printf '%s\n' "$*" >&2
  exit 1
}

# attempt COMMAND...: runs it in a subshell and leaves its exit code in $status. Bash turns errexit off for anything
# that an `if` or `||` tests, so never call this, or await, in such a place.
attempt() {
  set +e
  (
    set -e
    "$@"
  )
  status=$?
  set -e
}

# await WHAT COMMAND...: repeats it until it succeeds. The last line of its errors is logged as the reason to wait.
await() {
  local what=$1 errors=$RUN_DIR/errors.$BASHPID text reason said='' logged_at=0 began=$SECONDS
  shift
  while :; do
    attempt "$@" 2>"$errors"
    text=$(<"$errors")
    ((status != 0)) || break
    reason=${text##*$'\n'}
    if [[ $reason != "$said" ]] || ((logged_at == 0 || SECONDS - logged_at >= 60)); then
      log "Waiting for $what: ${reason:-not yet}"
      said=$reason logged_at=$((SECONDS + 1))
    fi
    if ((SECONDS - began < 60)); then sleep "${RETRY_SECONDS:-1}"; else sleep 3; fi
  done
  [[ -z $text ]] || log "$text"
}

# write_file PATH [MODE]: replaces it atomically with standard input. The kubelet ignores the hidden temporary file.
write_file() {
  local draft=${1%/*}/.keelson.$BASHPID
  install -D -m "${2:-644}" /dev/stdin "$draft"
  [[ $1 == "$RUN_DIR"/* ]] || sync "$draft"
  mv -f "$draft" "$1"
}

# is_recent FILE SECONDS: whether it holds a time within so many seconds before now.
is_recent() {
  local time=0
  [[ ! -e $1 ]] || time=$(<"$1")
  ((time <= EPOCHSECONDS && EPOCHSECONDS - time < $2))
}

# remember NAME SECONDS COMMAND...: leaves its output in $RUN_DIR/NAME, and runs it again only once that is so old.
remember() {
  local file=$RUN_DIR/$1 output
  if is_recent "$file.time" "$2"; then return; fi
  output=$("${@:3}")
  [[ -n $output ]] || return 1
  write_file "$file" 600 <<<"$output"
  echo "$EPOCHSECONDS" >"$file.time"
}

# discard FILE...: like rm -f, but starts no program for a file that is not there.
discard() {
  local file found=()
  for file; do [[ ! -e $file ]] || found+=("$file"); done
  ((${#found[@]} == 0)) || rm -f "${found[@]}"
}

sha256_of() {
  local line
  line=$(sha256sum <"$1")
  echo "${line%% *}"
}

# error_code FILE: from a cloud's reply in XML, if there is one.
error_code() { [[ ! -e $1 || ! $(<"$1") =~ \<Code\>([^<]*) ]] || echo "${BASH_REMATCH[1]}"; }

# unpack BUNDLE FOLDER: "=== PATH ENCODING" opens a file, and its lines follow, indented by two spaces.
unpack() {
  local line path encoding separator LC_ALL=C
  while IFS= read -r line; do
    if [[ $line == '=== '* ]]; then
      read -r _ path encoding <<<"$line"
      path=$2/$path separator=''
      [[ -d ${path%/*} ]] || mkdir -p "${path%/*}"
      : >"$path"
    elif [[ $encoding == base64 ]]; then
      base64 --decode <<<"${line:2}" >>"$path"
    else
      printf '%s' "$separator${line:2}" >>"$path"
      separator=$'\n'
    fi
  done <"$1"
}
