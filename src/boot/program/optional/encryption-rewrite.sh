# shellcheck shell=bash
# shellcheck disable=SC2016,SC2154 # The dollar signs are jq's, and attempt sets the status.
# Brings every Secret under the key that masters write with. The record is in the cluster, so a restore undoes it too.

rewrite_secrets_when_due() {
  local key recorded errors=$RUN_DIR/rewrite-errors
  [[ -e $STATE_DIR/encrypting ]] || return 0
  key=$(<"$STATE_DIR/encrypting")
  recorded=$(read_config_map keelson-encryption key)
  [[ $recorded != "$key" ]] || { discard "$RUN_DIR/warning-secrets" && return; }
  all_masters_write_with "$key" || return 0
  attempt take_lock secrets 300 2>/dev/null
  ((status == 0)) || return 0
  attempt rewrite_secrets "$key" 2>"$errors"
  local outcome=$status
  release_lock secrets
  ((outcome != 0)) || return 0
  echo "not every Secret is encrypted with the current key: $(tail -n 1 "$errors")" | write_file "$RUN_DIR/warning-secrets"
  log "$(<"$RUN_DIR/warning-secrets")"
  sleep 45
}

all_masters_write_with() {
  call_api "$API_NAME" 'apis/coordination.k8s.io/v1/namespaces/kube-system/leases?labelSelector=keelson%2Freport%3Dmaster' |
    jq -e --arg key "$1" --slurpfile deployment "$STATE_DIR/deployment.json" '[$deployment[0].slots[].name]
      - [.items[].metadata.annotations["keelson/report"] | fromjson | select(.keys.encryption == $key).group] == []' >/dev/null
}

# rewrite_secrets KEY: only etcd can tell how a Secret is stored, so it is asked before and after.
rewrite_secrets() {
  local outdated left path revision rewritten renew_at=$((SECONDS + 60))
  outdated=$(outdated_secrets "$1")
  rewritten=$(read_config_map keelson-encryption rewritten)
  if [[ -n $outdated ]]; then
    # Should this pass fail, whichever ends the work must still clear away the old values.
    [[ $rewritten == due ]] || record_rewrite '' due
    rewritten=due
    while IFS= read -r path; do
      # A write that changes nothing is still made if the stored form is not the current one.
      attempt merge_patch "$path" '{}' >/dev/null
      ((SECONDS < renew_at)) || { take_lock secrets 300 && renew_at=$((SECONDS + 60)); }
    done <<<"$outdated"
    left=$(outdated_secrets "$1")
    [[ -z $left ]] || fail "the API server would not rewrite ${left%%$'\n'*}"
    log "Rewrote $(wc -l <<<"$outdated") Secrets with $1."
  fi
  if [[ $rewritten == due ]]; then
    # The old values stay in etcd's history until this, and in its free pages until each member is defragmented.
    revision=$(call_etcd main "$ADDRESS" v3/maintenance/status '{}' | jq -c '{revision: .header.revision, physical: true}')
    attempt call_etcd main "$ADDRESS" v3/kv/compaction "$revision" --max-time 120 >/dev/null
    rewritten=$EPOCHSECONDS
  fi
  record_rewrite "$1" "$rewritten"
}

# record_rewrite KEY TIME
record_rewrite() {
  jq -n --arg key "$1" --arg rewritten "$2" \
    '{apiVersion: "v1", kind: "ConfigMap", metadata: {name: "keelson-encryption"}, data: $ARGS.named}' |
    apply_object api/v1/namespaces/kube-system/configmaps/keelson-encryption
}

# outdated_secrets KEY: prints the API's path of each Secret that is stored otherwise.
outdated_secrets() {
  local range page=$RUN_DIR/secrets-page
  range=$(jq -c '[.[].apiServer.extraArgs[]? | select(.name == "etcd-prefix").value][0] // "registry"
    | "/\(ltrimstr("/") | rtrimstr("/"))/secrets" | {key: "\(.)/" | @base64, range_end: "\(.)0" | @base64, limit: 50}' \
    "$BOOT_DIR/kubeadm.json")
  while [[ -n $range ]]; do
    call_etcd main "$ADDRESS" v3/kv/range "$range" --max-time 60 | jq 'del(.header) | .kvs[]?.value |= .[:120]' >"$page"
    jq -r --arg start "k8s:enc:secretbox:v1:$1:" '.kvs[]? | select(.value | @base64d | startswith($start) | not)
      | .key | @base64d | split("/") | "api/v1/namespaces/\(.[-2])/secrets/\(.[-1])"' "$page"
    # No name holds a space, or anything that sorts before one.
    range=$(jq -c --argjson range "$range" 'select(.more) | $range + {key: (.kvs[-1].key | @base64d + " " | @base64)}' "$page")
  done
  rm "$page"
}
