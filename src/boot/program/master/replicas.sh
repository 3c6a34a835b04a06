# shellcheck shell=bash
# shellcheck disable=SC2016 # The dollar signs are jq's.
# In a new cluster, all replicas of CoreDNS and metrics-server start on whichever machine is ready first. Nothing would
# move them, and that machine's loss would then stop the cluster's DNS.

# Each is moved once by a master, since its tolerations or the user's settings may lead it back.
spread_replicas() {
  local app pod
  for app in kube-dns metrics-server; do
    [[ ! -e $STATE_DIR/done/spread-$app ]] || continue
    pod=$(crowded_pod "$app")
    [[ -n $pod ]] || continue
    has_spare_node || return 0
    log "Evicting $pod, which shares its machine with all its replicas."
    call_api "$API_NAME" "api/v1/namespaces/kube-system/pods/$pod/eviction" --header 'Content-Type: application/json' \
      --data "{\"apiVersion\": \"policy/v1\", \"kind\": \"Eviction\", \"metadata\": {\"name\": \"$pod\"}}" >/dev/null
    mark_done "spread-$app"
  done
}

# crowded_pod APP: prints one of its pods, if all are ready and on one node. Every master chooses the same.
crowded_pod() {
  call_api "$API_NAME" "api/v1/namespaces/kube-system/pods?labelSelector=k8s-app%3D$1" | jq -r '.items
    | select(length > 1 and (map(.spec.nodeName) | unique | length) == 1)
    | select(all(.metadata.deletionTimestamp == null and any(.status.conditions[]?; .type == "Ready" and .status == "True")))
    | map(.metadata.name) | min'
}

# Whether two Nodes take these pods. A Node that is new, cordoned or not ready has another taint than the masters' own.
has_spare_node() {
  call_api "$API_NAME" 'api/v1/nodes?limit=20' |
    jq -e '[.items[] | select(all(.spec.taints[]?; .key == "node-role.kubernetes.io/control-plane"))] | length > 1' >/dev/null
}
