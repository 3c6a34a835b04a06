# shellcheck shell=bash
# Locks for a store without conditional writes. Each slot has a claim that only it writes. A master writes its own and
# then reads the others, so of two that race, at least one sees the other. The store must only return what was last written.

# Until a master has won, its claim is short, so that one which dies meanwhile blocks nobody for long.
CONTEST_SECONDS=30

override take_lock take_lock_by_claim
take_lock_by_claim() {
  {
    flock 9
    hold_claim "$1" "$2"
  } 9>"$RUN_DIR/claim-$1.lock"
}

# hold_claim NAME SECONDS: only this machine's own record says that it has won.
hold_claim() {
  local record=$RUN_DIR/claim-$1.won held_until=0 expires
  if (($2 == 0)); then
    discard "$record"
    write_claim "$1" 0
    return
  fi
  [[ ! -s $record ]] || held_until=$(<"$record")
  # Steps are retried every second, and the store keeps every version.
  ((held_until - EPOCHSECONDS < $2 / 2)) || return 0
  if ((held_until <= EPOCHSECONDS)); then
    held_until=$((EPOCHSECONDS + CONTEST_SECONDS))
    win_contest "$1" "$held_until"
  fi
  expires=$((EPOCHSECONDS + $2))
  write_claim "$1" "$expires"
  ((EPOCHSECONDS < held_until)) || fail "the store took so long that the claim to the lock $1 lapsed"
  echo "$expires" >"$record"
}

# win_contest NAME EXPIRES: if two see each other, the later slot gives way and the earlier waits for that.
win_contest() {
  local slots rival rival_is_earlier tries
  slots=$(deployment '.slots[].name') || exit
  find_rival "$1"
  [[ -z $rival ]] || fail "$rival holds the lock"
  write_claim "$1" "$2"
  # A slot that was added since the last look may have a claim already.
  attempt fetch_deployment 2>/dev/null
  # shellcheck disable=SC2154 # attempt sets it.
  ((status == 0)) || is_store_refused || fail 'the store did not say which slots there are'
  slots=$(deployment '.slots[].name') || exit
  for tries in 1 2 3; do
    find_rival "$1"
    [[ -n $rival ]] || return 0
    [[ $rival_is_earlier == false ]] || break
    sleep "$tries"
  done
  write_claim "$1" 0
  fail "$rival holds the lock"
}

# find_rival NAME: sets the caller's $rival to the first of its $slots that has a claim, other than this one.
find_rival() {
  local slot file=$RUN_DIR/claim-$1.other
  rival='' rival_is_earlier=true
  for slot in $slots; do
    if [[ $slot == "$GROUP" ]]; then
      rival_is_earlier=false
      continue
    fi
    store_find "$(claim_key "$1" "$slot")" "$file"
    [[ -e $file ]] || continue
    [[ $(<"$file") =~ \"expires\":\ *([0-9]+) ]] || fail "the claim of $slot to the lock $1 cannot be read"
    if ((BASH_REMATCH[1] > EPOCHSECONDS)); then
      rival=$slot
      return
    fi
  done
  # Nobody would read this one's claim.
  [[ $rival_is_earlier == false ]] || fail "the deployment has no slot named $GROUP"
}

claim_key() { store_key state "locks/$1/$2.json"; }

# write_claim NAME EXPIRES
write_claim() {
  echo "{\"format\": 1, \"expires\": $2}" >"$RUN_DIR/claim-$1"
  store_put "$(claim_key "$1" "$GROUP")" "$RUN_DIR/claim-$1"
}
