# shellcheck shell=bash
# shellcheck disable=SC2016,SC2153,SC2154 # The dollar signs are jq's, facts.sh sets ADDRESS, and attempt the status.
# Gives a database's free pages back. A member serves nothing meanwhile, so they take turns.

DEFRAGMENT_FROM_BYTES=$((100 << 20)) DEFRAGMENT_SECONDS=600

defragment_when_due() {
  local cluster state reason
  for cluster in $ETCD_CLUSTERS; do
    state=$(call_etcd "$cluster" "$ADDRESS" v3/maintenance/status '{}')
    reason=$(reason_to_defragment "$cluster" "$state")
    [[ -n $reason ]] || continue
    attempt take_lock defragment $((2 * DEFRAGMENT_SECONDS)) 2>/dev/null
    ((status == 0)) || return 0
    attempt defragment "$cluster" "$state" "$reason" 2>"$RUN_DIR/defragment-errors"
    ((status == 0)) || log "etcd $cluster is not defragmented yet: $(tail -n 1 "$RUN_DIR/defragment-errors")"
    release_lock defragment
  done
}

# reason_to_defragment CLUSTER STATUS: prints nothing unless it is due. The volume remembers when it was last done.
reason_to_defragment() {
  local last=0 rewritten=''
  [[ ! -s /mnt/etcd-$1/defragmented ]] || last=$(<"/mnt/etcd-$1/defragmented")
  [[ $1 != main ]] || rewritten=$(read_config_map keelson-encryption rewritten 2>/dev/null) || true
  [[ $rewritten =~ ^[0-9]+$ ]] || rewritten=0
  jq -r --argjson least "$DEFRAGMENT_FROM_BYTES" --argjson last "$last" --argjson rewritten "$rewritten" \
    --argjson time "$EPOCHSECONDS" '(.dbSize | tonumber) as $size | (.dbSizeInUse | tonumber) as $used
    | if $last < $rewritten and $rewritten <= $time then "its free pages hold Secrets as they were before"
      elif $time - $last < 3600 then empty
      elif $size >= $least and $used < $size / 2 then "over half of it is free"
      elif any(.errors[]?; contains("NOSPACE")) and $used < 0.9 * $size then "it is full"
      else empty end' <<<"$2"
}

# defragment CLUSTER STATUS REASON
defragment() {
  local address free member
  for address in $(deployment '.slots[].address'); do
    etcd_is_healthy "$1" "$address" || fail "the member at $address is not healthy"
  done
  require_no_rolling_update
  free=$(df --output=avail --block-size=1 "/mnt/etcd-$1" | tail -n 1)
  ((free > $(jq -r .dbSizeInUse <<<"$2"))) || fail 'its volume has no room for a second copy'
  hand_over_leadership "$1" "$2"
  call_etcd "$1" "$ADDRESS" v3/maintenance/defragment '{}' --max-time "$DEFRAGMENT_SECONDS" >/dev/null
  write_file "/mnt/etcd-$1/defragmented" <<<"$EPOCHSECONDS"
  # If it is still full, the next write raises the alarm again.
  member=$(jq -c 'select(any(.errors[]?; contains("NOSPACE")))
    | {action: "DEACTIVATE", alarm: "NOSPACE", memberID: .header.member_id}' <<<"$2")
  [[ -z $member ]] || call_etcd "$1" "$ADDRESS" v3/maintenance/alarm "$member" >/dev/null
  log "Defragmented etcd $1, since $3."
}

# It may be about to terminate another master. A full etcd can stop the API, which must not stop the cure.
require_no_rolling_update() {
  local lease
  lease=$(call_api "$API_NAME" apis/coordination.k8s.io/v1/namespaces/kube-system/leases/keelson-rolling-update) || return 0
  [[ $(jq --argjson time "$EPOCHSECONDS" '.spec | .holderIdentity != null
    and $time - (.renewTime | sub("\\.[0-9]+"; "") | fromdate) < 600' <<<"$lease") != true ]] || fail 'a rolling update is running'
}

hand_over_leadership() {
  local request
  [[ $(jq '.leader == .header.member_id' <<<"$2") == true ]] || return 0
  request=$(call_etcd "$1" "$ADDRESS" v3/cluster/member/list '{}' |
    jq -c --arg slot "$GROUP" 'first(.members[] | select(.name != $slot and (.isLearner | not))) | {targetID: .ID}')
  [[ -z $request ]] || call_etcd "$1" "$ADDRESS" v3/maintenance/transfer-leadership "$request" >/dev/null
}
