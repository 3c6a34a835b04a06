# shellcheck shell=bash
# shellcheck disable=SC2016 # The dollar signs are jq's.
# What masters agree on through the store.

# take_lock NAME SECONDS: fails while another slot holds it. Taking it again extends it, and 0 seconds gives it up.
# A slot has one machine at a time, so a replacement inherits its lock.
take_lock() {
  local key file=$RUN_DIR/lock-$1 version=absent holder expires
  key=$(store_key state "locks/$1.json")
  store_find "$key" "$file"
  if [[ -e $file ]]; then
    read -r holder expires < <(jq -r '"\(.holder) \(.expires)"' "$file")
    if [[ $holder == "$GROUP" ]]; then
      # Steps are retried every second, and the store keeps every version.
      (($2 == 0 || expires - EPOCHSECONDS < $2 / 2)) || return 0
    elif ((expires > EPOCHSECONDS)); then
      fail "$holder holds the lock"
    fi
    version=$(<"$file.version")
  fi
  jq -n --arg holder "$GROUP" --argjson expires $((EPOCHSECONDS + $2)) '$ARGS.named' >"$file.new"
  store_put "$key" "$file.new" "$version"
  store_get "$key" "$file"
  holder=$(jq -r .holder "$file")
  [[ $holder == "$GROUP" ]] || fail "$holder holds the lock"
}

# A lock that cannot be given up expires.
release_lock() { attempt take_lock "$1" 0 2>/dev/null; }

# in_store PLACE COMMAND...: runs it against another store, given as {bucket, prefix, region} and perhaps a deployment.
# shellcheck disable=SC2034 # The store's functions read these.
in_store() {
  local own KEELSON_STORE_BUCKET KEELSON_STORE_PREFIX KEELSON_STORE_REGION
  own=$(deployment_id)
  local DEPLOYMENT_ID
  read -r KEELSON_STORE_BUCKET KEELSON_STORE_PREFIX KEELSON_STORE_REGION DEPLOYMENT_ID < <(
    jq -r --arg own "$own" '"\(.bucket) \(.prefix) \(.region) \(.deployment // $own)"' <<<"$1"
  )
  "${@:2}"
}

# The operating commands would follow the store's deployment to the other cluster, so this is not under an ID.
object_to_store() {
  is_store_refused || return 0
  jq -n --arg cluster "$(machine .cluster)" --arg id "$(deployment_id)" --argjson time "$EPOCHSECONDS" \
    '$ARGS.named + {format: 1}' >"$RUN_DIR/objection.json"
  store_put state/objection.json "$RUN_DIR/objection.json"
}

# was_new SECONDS: whether the store has shown, within that time, that the cluster had never formed.
was_new() { is_recent "$RUN_DIR/never-formed" "$1"; }

# delay_if_new SECONDS: prints them only while a new cluster boots.
delay_if_new() { if was_new 300; then echo "$1"; fi; }

# find_formed ETCD_CLUSTER [FILE]: leaves the file, by default $RUN_DIR/formed-ETCD_CLUSTER, if that etcd has ever had a
# quorum. For some minutes after versioning is turned on, a bucket may now and then deny that a new object exists. An
# empty etcd starts on this answer, so it takes five in a row. One is enough just after five for etcd main: nothing had
# been written then, and whatever has formed since is waiting for this slot's first member.
find_formed() {
  local key file=${2:-$RUN_DIR/formed-$1} denials=0
  key=$(store_key state "formed-$1.json")
  while :; do
    store_find "$key" "$file"
    if [[ -e $file ]] || was_new 60; then return 0; fi
    ((++denials < 5)) || break
    sleep 0.5
  done
  [[ $1 != main ]] || echo "$EPOCHSECONDS" >"$RUN_DIR/never-formed"
}

mark_formed() {
  jq -n --arg by "$GROUP" '{format: 1, by: $by, at: (now | todate)}' >"$RUN_DIR/forming-$1"
  store_put "$(store_key state "formed-$1.json")" "$RUN_DIR/forming-$1" absent
}
