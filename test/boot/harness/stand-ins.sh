# shellcheck shell=bash
# Stand-ins for the programs that reach beyond a machine's files. Every shell of the harness starts with them.

# called WORD...: records the call, and fails it if it matches the pattern in $FAILS.
called() {
  echo "$*" >>"$ROOT/calls"
  # shellcheck disable=SC2053 # It is a pattern.
  [[ $* != ${FAILS:-} ]] || {
    echo "$1 failed" >&2
    return 1
  }
}

# record PROGRAM...: makes stand-ins that do nothing else.
record() {
  local name
  for name; do eval "$name() { called $name \"\$@\"; }"; done
}

record sync systemctl sysctl modprobe apt-get dpkg resize2fs systemd-socket-activate
timeout() { "${@:2}"; }
mv() { called mv "$@" && command mv "$@"; }
df() { echo "${FREE_BYTES:-1000000000}"; }

# No time passes. A loop that would wait for ever ends instead.
sleep() {
  called sleep "$@"
  ((++SLEEPS < ${PATIENCE:-20})) || exit 124
}
SLEEPS=0

# Every request goes to the test's own server, whatever host the script names. No time passes here either.
curl() {
  local argument arguments=()
  [[ -n ${SERVER:-} ]] || return 7
  for argument; do
    [[ ! $argument =~ ^(https?)://(.*) ]] || argument=http://$SERVER/${BASH_REMATCH[1]}/${BASH_REMATCH[2]}
    arguments+=("$argument")
  done
  command curl --disable --connect-to "::$SERVER" "${arguments[@]}" --retry 0
}

iptables() {
  called iptables "$@" || return
  [[ $* != *--check* ]] || grep --quiet -E '^iptables .*--(append|insert)' "$ROOT/calls"
}

# The real jq, asked each question once: version 1.6 takes ten times as long to start as the rest of a step takes.
jq() {
  local argument content question='' input='' file known
  for argument; do
    content=$argument
    [[ ! -f $argument ]] || IFS= read -rd '' content <"$argument" || true
    question+="(${content//"$ROOT"/@ROOT@})"
  done
  [[ -f ${*: -1} || $1 =~ ^-[a-zA-Z]*n ]] || IFS= read -rd '' input || true
  question+=$input
  for file in "$JQ_CACHE/${#question}".*; do
    [[ -e $file ]] || continue
    mapfile -d '' known <"$file"
    if [[ ${#known[@]} == 3 && ${known[0]} == "$question" && ! $question =~ [^$]now\ |env\.KEELSON ]]; then
      printf %s "${known[1]//@ROOT@/$ROOT}"
      return
    fi
  done
  content=$(command jq "$@" <<<"${input%$'\n'}" && echo .) || return
  content=${content%.}
  printf '%s\0' "$question" "${content//"$ROOT"/@ROOT@}" end >"$JQ_CACHE/${#question}.$BASHPID.$RANDOM"
  printf %s "$content"
}
