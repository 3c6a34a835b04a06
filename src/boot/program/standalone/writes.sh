# shellcheck shell=bash
# Conditional writes for a store that has none: the version is compared under a lock.

WRITE_LOCK_SECONDS=120

# It fails while another master is writing the same key. After a write that failed, the lock is left to expire, since
# that write may still arrive.
override store_put store_put_under_lock
store_put_under_lock() {
  local lock=write-${1##*/} found
  if [[ -z ${3:-} ]]; then
    overridden "$@"
    return
  fi
  find_version "$1" "$2.found"
  [[ $found == "$3" ]] || return 0
  if [[ -n ${IS_OTHER_STORE:-} ]]; then
    overridden "$@"
    return
  fi
  if [[ $1 == secrets/* ]] && was_new 300; then require_first_slot; fi
  {
    # The lock is the slot's, and this machine has several loops.
    flock 8
    take_lock "$lock" "$WRITE_LOCK_SECONDS"
    find_version "$1" "$2.found"
    [[ $found != "$3" ]] || overridden "$@"
    release_lock "$lock"
  } 8>"$RUN_DIR/$lock.lock"
}

# find_version KEY WORK_FILE: sets the caller's $found to its version, or to "absent".
find_version() {
  store_find "$1" "$2"
  found=absent
  [[ ! -e $2 ]] || found=$(<"$2.version")
  discard "$2" "$2.version"
}

# Only the master that holds the backup lock writes to another store. Its region may be empty here.
override in_store in_other_store
# shellcheck disable=SC2016,SC2034 # The dollar sign is jq's, and the store's functions read these.
in_other_store() {
  local place IS_OTHER_STORE=true KEELSON_STORE_BUCKET KEELSON_STORE_PREFIX KEELSON_STORE_REGION
  place=$(jq -r --arg own "$(deployment_id)" '[.bucket, .prefix, .region, .deployment // $own] | join("|")' <<<"$1")
  local DEPLOYMENT_ID
  IFS='|' read -r KEELSON_STORE_BUCKET KEELSON_STORE_PREFIX KEELSON_STORE_REGION DEPLOYMENT_ID <<<"$place"
  "${@:2}"
}

# Two sets of keys would split the cluster for good, so in a new cluster they do not depend on the lock alone.
require_first_slot() {
  local first
  first=$(deployment '.slots[0].name')
  [[ $first == "$GROUP" ]] || fail "$first makes the keys, and has not stored them yet"
}

override make_keys make_keys_in_first_slot
make_keys_in_first_slot() {
  refresh_old_deployment
  require_first_slot
  overridden
}
