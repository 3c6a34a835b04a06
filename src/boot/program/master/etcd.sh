# shellcheck shell=bash
# shellcheck disable=SC2016 # The dollar signs are jq's.
# Decides whether this slot forms, resumes or joins an etcd cluster. docs/concepts/boot.md has the table.

JOIN_LOCK_SECONDS=120

start_etcd() {
  await "etcd $1" reconcile_etcd "$1"
  # This is recorded before the API server can write, so a cluster with data never looks as if it had not formed.
  await "the store to record that etcd $1 has formed" once "formed-$1" mark_formed "$1"
  await "the store to record that etcd $1 is restored" finish_restore "$1"
  if [[ -e $STATE_DIR/joining-$1 ]]; then
    release_lock "etcd-$1"
    rm "$STATE_DIR/joining-$1"
  fi
  log "etcd $1 is healthy."
  # This starts before the other loops, since a restore on other masters can keep this API server from getting ready.
  AFTER=30 keep 30 "the check for a request to restore etcd $1" watch_restore "$1"
  AFTER=60 keep 60 "the check of etcd $1's voters" watch_voters "$1"
}

reconcile_etcd() {
  local manifest
  manifest=$(etcd_manifest "$1")
  if [[ -e $manifest ]] && ! holds_member "$1" && [[ -n $(find "$manifest" -mmin +5) ]]; then
    log "etcd $1 has not started in five minutes: deciding again."
    rm "$manifest"
    # The kubelet must have stopped it before the volume is checked again.
    sleep 45
  fi
  reconcile_restore "$1"
  if [[ ! -e $manifest ]]; then
    launch_member "$1"
    # It needs some seconds to start. A learner is not healthy until it is promoted.
    [[ -e $STATE_DIR/joining-$1 ]] || etcd_is_healthy "$1" "$ADDRESS" "${EVERY_SECOND[@]}" 10 --retry-max-time 10 || true
  fi
  settle_member "$1"
}

launch_member() {
  if holds_member "$1"; then
    log "etcd $1: resuming the member on this slot's volume."
    write_etcd_manifest "$1" existing "$GROUP=$(peer_url "$1")"
    return
  fi
  refresh_old_deployment
  find_formed "$1"
  if [[ -e $RUN_DIR/formed-$1 ]]; then
    join_as_learner "$1"
  else
    log "etcd $1: forming a new cluster."
    write_etcd_manifest "$1" new "$(all_peers "$1")"
  fi
}

join_as_learner() {
  local quorum old url added
  quorum=$(find_quorum "$1")
  [[ -n $quorum ]] || fail "this slot's volume is blank, and the cluster has formed before but has no quorum." \
    'Starting empty would lose its data: bring back the other masters, or run keelson restore etcd.'
  take_lock "etcd-$1" "$JOIN_LOCK_SECONDS"
  write_file "$STATE_DIR/joining-$1" </dev/null

  old=$(own_member "$1" "$quorum")
  if [[ -n $old ]]; then
    log "etcd $1: removing this slot's old member, whose data is gone."
    change_members "$1" "$quorum" remove "$(jq -c '{ID}' <<<"$old")" >/dev/null
  fi
  url=$(peer_url "$1")
  added=$(change_members "$1" "$quorum" add "{\"peerURLs\": [\"$url\"], \"isLearner\": true}")
  log "etcd $1: joining as a learner."
  write_etcd_manifest "$1" existing "$(jq -r --arg slot "$GROUP" --arg url "$url" \
    '[.members[] | "\(if .peerURLs == [$url] then $slot else .name // .ID end)=\(.peerURLs[])"] | join(",")' <<<"$added")"
}

# Succeeds once this slot's member votes, under its present address, in a cluster that has a quorum.
settle_member() {
  local quorum member url is_learner known_url
  [[ ! -e $STATE_DIR/joining-$1 ]] || attempt take_lock "etcd-$1" "$JOIN_LOCK_SECONDS"
  quorum=$(find_quorum "$1")
  [[ -n $quorum ]] || fail "no quorum yet: more than half of the $(deployment '.slots | length') masters' members must run"
  member=$(own_member "$1" "$quorum")
  [[ -n $member ]] || fail "the member on this slot's volume was removed from the cluster: replace the volume with a blank one"
  url=$(peer_url "$1")
  read -r is_learner known_url < <(jq -r '"\(.isLearner) \(.peerURLs[0])"' <<<"$member")
  if [[ $known_url != "$url" ]]; then
    log "etcd $1: telling the cluster this slot's new address."
    change_members "$1" "$quorum" update "$(jq -c --arg url "$url" '{ID, peerURLs: [$url]}' <<<"$member")" >/dev/null
  fi
  if [[ $is_learner == true ]]; then
    change_members "$1" "$quorum" promote "$(jq -c '{ID}' <<<"$member")" >/dev/null
    log "etcd $1: promoted to a voting member."
  fi
  require_sound_voters "$1"
  [[ $(jq -r .address <<<"$quorum") == "$ADDRESS" ]] || etcd_is_healthy "$1" "$ADDRESS" ||
    fail "the cluster has a quorum, but this slot's member does not answer yet"
}
