# shellcheck shell=bash
# Labels new Nodes, and deletes those whose instances are gone.

reconcile_nodes() {
  local nodes name ready provider_id group
  nodes=$(kubectl get nodes -o jsonpath='{range .items[*]}{.metadata.name},{.status.conditions[?(@.type=="Ready")].status},{.spec.providerID},{.metadata.annotations.keelson/group}{"\n"}{end}')
  while IFS=, read -r name ready provider_id group; do
    # The cloud is asked only about a node that is new or has stopped reporting.
    [[ -n $provider_id && (-z $group || $ready == Unknown) ]] || continue
    reconcile_node "$name" "$ready" "$provider_id" "$group"
  done <<<"$nodes"
}

# reconcile_node NAME READY PROVIDER_ID GROUP
reconcile_node() {
  local answer folder=$RUN_DIR/node-group
  answer=$(cloud_machine "$3")
  # The cloud may not know yet of a machine that has just started, so "gone" counts only if it is not reporting.
  if [[ $answer == gone && $2 == Unknown ]]; then
    log "Removing the Node $1, whose machine is gone."
    kubectl delete node "$1" --ignore-not-found --wait=false >/dev/null
  elif [[ -z $4 && $answer =~ ^group\ ([A-Za-z0-9._-]+)$ ]]; then
    # The store's group of that name may be another cluster's.
    if is_store_refused; then return; fi
    # A kubelet may not give itself a role, so the labels come from the group that the cloud says it is in.
    store_find "config/nodes/groups/${BASH_REMATCH[1]}.txt" "$folder.txt"
    [[ -e $folder.txt ]] || return 0
    unpack "$folder.txt" "$folder"
    label_node "$1" "$folder/machine.json"
  fi
}

# label_node NAME MACHINE_FILE: an annotation records that it is done, since the kubelet sets some of the labels itself.
label_node() {
  local patch patched
  patch=$(jq -c '(if .role == "node" then {"node-role.kubernetes.io/node": ""} else {} end) as $role | {metadata: {
    labels: ($role + .nodeLabels + {"kops.k8s.io/instancegroup": .group}), annotations: {"keelson/group": .group}}}' "$2")
  patched=$(merge_patch "api/v1/nodes/$1" "$patch")
  [[ -n $patched ]] || fail "there is no Node $1"
}
