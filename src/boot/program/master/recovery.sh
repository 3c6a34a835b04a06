# shellcheck shell=bash
# shellcheck disable=SC2016,SC2154 # The dollar signs are jq's, and attempt sets the status.
# What is left of a restore once an API server runs. Any master may do it, and several at once.

settle_restore() {
  local id mark=$RUN_DIR/restore-settled request=$RUN_DIR/restore-request.json
  id=$(volume_restore main)
  [[ -n $id ]] || return 0
  store_find "$(outcome_key settled "$id")" "$mark"
  store_find "$(store_key secrets restore.json)" "$request"
  [[ ! -e $mark && -e $request ]] || return 0
  [[ $(jq --arg id "$id" --argjson time "$EPOCHSECONDS" '.id == $id and .expires > $time' "$request") == true ]] || return 0
  record_addresses "$id"
  drop_old_client_cas
  if [[ $(jq '.source.deployment' "$request") != null ]]; then forget_lost_cluster "$id"; fi
  echo '{"format": 1}' >"$mark"
  store_put "$(outcome_key settled "$id")" "$mark" absent
}

# Controllers are about to make new load balancers, and to overwrite the addresses that users' DNS may still name.
record_addresses() {
  local file=$RUN_DIR/restored-addresses.json
  kubectl --request-timeout=60s get services,ingresses --all-namespaces -o json | jq '{format: 1, loadBalancers: [.items[]
    | {kind, name: "\(.metadata.namespace)/\(.metadata.name)", address: (.status.loadBalancer.ingress[]? | .hostname // .ip)}]}' >"$file"
  store_put "$(outcome_key addresses "$1")" "$file" absent
}

# API servers only ever add to what extension servers trust, and the snapshot may name CAs that have been rotated out.
drop_old_client_cas() {
  local patch
  patch=$(jq -cn --rawfile client-ca-file "$PKI/ca.crt" --rawfile requestheader-client-ca-file "$PKI/front-proxy-ca.crt" \
    '{data: $ARGS.named}')
  merge_patch api/v1/namespaces/kube-system/configmaps/extension-apiserver-authentication "$patch" >/dev/null
}

# The cloud cannot say that another region's machines are gone. The outcome was recorded before any API server could
# write, so whatever is older came with the snapshot.
forget_lost_cluster() {
  local outcome=$RUN_DIR/restore-outcome.json names name
  store_get "$(outcome_key main "$1")" "$outcome"
  names=$(kubectl --request-timeout=60s get nodes -o json |
    jq -r --slurpfile outcome "$outcome" '.items[].metadata | select(.creationTimestamp < $outcome[0].at).name')
  for name in $names; do call_api "$API_NAME" "api/v1/nodes/$name" --request DELETE >/dev/null; done
  # This cluster's key did not sign these. The controller manager fills in a token that is missing.
  names=$(kubectl --request-timeout=60s get secrets --all-namespaces --field-selector type=kubernetes.io/service-account-token \
    -o 'jsonpath={range .items[*]}{.metadata.namespace}/secrets/{.metadata.name} {end}')
  for name in $names; do
    attempt merge_patch "api/v1/namespaces/$name" '{"data": {"token": null}}' >/dev/null
    ((status == 0)) || log "The token in $name cannot be replaced, as when it is immutable: make that Secret again."
  done
  log "Removed the lost cluster's Nodes and tokens."
}
