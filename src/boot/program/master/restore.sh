# shellcheck shell=bash
# shellcheck disable=SC2016,SC2154 # The dollar signs are jq's, and attempt sets the status.
# Carries out an operator's request to restore. docs/concepts/boot.md has the table.
# CLUSTER is main or events.
#
# A volume names the last request that it took part in, in the file "restoring" and then "restored". The store has the
# request's outcome for each cluster. It is written once, by a member with a quorum, so the old members and the new
# cannot both win.

# restore_request CLUSTER JQ_ARGUMENTS...
restore_request() { jq -r "${@:2}" "$RUN_DIR/restore-$1"; }
outcome_key() { store_key state "restores/$2-$1.json"; }
volume_restore() {
  local mark
  for mark in "/mnt/etcd-$1"/restor{ing,ed}; do [[ ! -e $mark ]] || { cat "$mark" && return; }; done
}

# Leaves the file $RUN_DIR/restore-CLUSTER if a request is in force. Its outcome is "open" until the store has one.
find_restore() {
  local file=$RUN_DIR/restore-$1
  discard "$file"
  store_find "$(store_key secrets restore.json)" "$file.asked"
  [[ -e $file.asked ]] && (($(jq .expires "$file.asked") > EPOCHSECONDS)) || return 0
  store_find "$(outcome_key "$1" "$(jq -r .id "$file.asked")")" "$file.outcome"
  [[ -e $file.outcome ]] || echo '{"outcome": "open"}' >"$file.outcome"
  jq -s '.[0] + {outcome: .[1].outcome}' "$file.asked" "$file.outcome" | write_file "$file"
}

# record_outcome CLUSTER ID restored|refused
record_outcome() {
  jq -n --arg outcome "$3" --arg by "$GROUP" '{format: 1, outcome: $outcome, by: $by, at: (now | todate)}' >"$RUN_DIR/outcome-$1"
  store_put "$(outcome_key "$1" "$2")" "$RUN_DIR/outcome-$1" absent
}

# Applies the request to the volume, if there is one, before the slot decides whether to form, resume or join.
reconcile_restore() {
  local id outcome discard quorum
  if holds_member "$1"; then
    # A member resumes without the store.
    attempt find_restore "$1" 2>/dev/null
  else
    find_restore "$1"
  fi
  [[ -e $RUN_DIR/restore-$1 ]] || return 0
  read -r id outcome discard < <(restore_request "$1" '"\(.id) \(.outcome) \(.discardData)"')

  if [[ $(volume_restore "$1") == "$id" ]] && { holds_member "$1" || [[ -e $(etcd_manifest "$1") ]]; }; then
    [[ $outcome == refused ]] || return 0
    log "etcd $1: the old members have a quorum after all, so this slot gives up the restore."
    set_member_aside "$1" "$id"
  elif [[ $outcome == refused ]]; then
    holds_member "$1" || rm -f "/mnt/etcd-$1/restoring"
  elif holds_member "$1" && [[ $discard != true ]]; then
    [[ $outcome == open ]] || fail_as_survivor
  elif [[ $outcome == restored ]]; then
    set_member_aside "$1" "$id"
    write_file "/mnt/etcd-$1/restored" <<<"$id"
  else
    quorum=$(find_quorum "$1")
    [[ $discard == true || -z $quorum ]] || fail 'a quorum answers, and its members have yet to settle the request to restore'
    restore_member "$1" "$id"
  fi
}

fail_as_survivor() {
  fail "the other masters were restored from a snapshot. This slot's volume holds the data from before, and is left alone:" \
    'replace it with a blank one, or restore again with --discard-data.'
}

# restore_member CLUSTER ID: nothing is stopped until the snapshot has proved usable.
restore_member() {
  local volume=/mnt/etcd-$1
  refresh_deployment
  if [[ $1 == main ]]; then
    unpack_snapshot "$volume/draft" "$2"
  elif holds_member "$1" && [[ $(volume_restore main) != "$2" ]]; then
    fail 'etcd main is restored first'
  fi
  set_member_aside "$1" "$2"
  write_file "$volume/restoring" <<<"$2"
  sync --file-system "$volume"
  if [[ $1 == main ]]; then
    mv --no-target-directory "$volume/draft" "$volume/data"
    rm -r "$STATE_DIR/restore"
    log "etcd main: restored the snapshot $(restore_request main .snapshot.name)."
  else
    log "etcd $1: starting empty, as part of the restore."
    write_etcd_manifest "$1" new "$(all_peers "$1")"
  fi
}

# unpack_snapshot DATA_FOLDER ID
unpack_snapshot() {
  local folder=$STATE_DIR/restore name parts sum part source
  source=$(restore_request main -c '.source // empty')
  read -r name parts sum < <(restore_request main '.snapshot | "\(.name) \(.parts) \(.sha256)"')
  install_etcd_tools
  if [[ ! -e $folder/$sum ]]; then
    rm -rf "$folder"
    mkdir "$folder"
    for ((part = 0; part < parts; part++)); do
      if [[ -n $source ]]; then in_store "$source" get_part "$name" "$part"; else get_part "$name" "$part"; fi
      cat "$folder/part"
    done | gunzip >"$folder/download" || fail_download "the snapshot $name is missing or damaged, or the store is out of reach"
    mv "$folder/download" "$folder/$sum"
  fi
  if [[ $(sha256_of "$folder/$sum") != "$sum" ]]; then
    rm -r "$folder"
    fail_download "the snapshot $name is damaged: restore another"
  fi
  rm -rf "$1"
  # Clients that watch must find their revision gone, or they would keep what they cached after the snapshot.
  snapshot_tool restore "$folder/$sum" --data-dir "$1" --name "$GROUP" --initial-cluster "$(all_peers main)" \
    --initial-advertise-peer-urls "$(peer_url main)" --initial-cluster-token "main-$2" \
    --bump-revision "$(restore_request main .bumpRevision)" --mark-compacted >/dev/null
}

get_part() { store_get "$(snapshot_key "$1" "$2")" "$STATE_DIR/restore/part"; }

# The next try fetches it all again.
fail_download() {
  sleep 20
  fail "$@"
}

# set_member_aside CLUSTER ID: stops the member, and keeps its data on the volume under another name.
set_member_aside() {
  local volume=/mnt/etcd-$1
  if [[ $1 == main ]]; then
    # These would serve from their caches, and the restored cluster may not know this master.
    rm -f "$STATE_DIR"/done/{control-plane,reconnected,registered,uploaded}
    rm -f "$MANIFESTS"/kube-{apiserver,controller-manager,scheduler}.yaml
    optional forget_encryption_keys
  fi
  rm -f "$STATE_DIR/joining-$1"
  stop_member "$1"
  if holds_member "$1"; then
    mv --no-target-directory --backup=numbered "$volume/data" "$volume/before-$2"
    log "etcd $1: the old member's data is now in $volume/before-$2."
  fi
  rm -rf "$volume/data" "$volume"/restor{ing,ed}
}

# The member has a quorum. This comes before the API server can write, so a request never undoes what came after it.
finish_restore() {
  local mark=/mnt/etcd-$1/restoring
  [[ -e $mark ]] || return 0
  record_outcome "$1" "$(<"$mark")" restored
  mv "$mark" "/mnt/etcd-$1/restored"
}

# What a running member does about a request.
watch_restore() {
  local id outcome discard
  find_restore "$1"
  [[ -e $RUN_DIR/restore-$1 ]] || return 0
  read -r id outcome discard < <(restore_request "$1" '"\(.id) \(.outcome) \(.discardData)"')
  [[ $(volume_restore "$1") != "$id" && $outcome != refused ]] || return 0
  if [[ $discard == true ]]; then
    log "etcd $1: starting again, to restore."
    systemctl restart --no-block keelson
  elif [[ $outcome == restored ]]; then
    fail_as_survivor
  elif etcd_is_healthy "$1" "$ADDRESS"; then
    record_outcome "$1" "$id" refused
    log "etcd $1 has a quorum, so it is not restored without --discard-data."
  fi
}
