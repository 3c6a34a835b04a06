# shellcheck shell=bash
# shellcheck disable=SC2016,SC2153,SC2154 # The dollar signs are jq's, facts.sh sets ADDRESS, and attempt the status.
# What a master does once its API server answers. Each task has its own loop, so one that is stuck blocks no other.

start_maintenance() {
  keep 3600 'the restore to be completed' settle_restore
  keep 300 "the cluster's settings" configure_cluster
  keep 20 'the add-ons' sync_addons
  AFTER=$(delay_if_new 20) keep 3600 "the API server's access to kubelets" grant_kubelet_access
  keep 3600 'this master to register' once registered register_master
  # This restarts the kubelet, whose pods are then unready for a moment. Later, that could stop a rolling update.
  AFTER=$(delay_if_new 30) keep 3600 "the kubelet's own certificate" once finalized finalize_kubelet
  # No machine's boot waits for these. A new cluster's first token comes with its settings.
  AFTER=20 keep 10 'the nodes to be checked' reconcile_nodes
  AFTER=20 keep 60 'the join token' publish_join_token "$RUN_DIR/token.json"
  AFTER=20 keep 60 "the CA certificate to be published" publish_trust
  AFTER=30 keep 60 'the certificates to be renewed' renew_certificates
  AFTER=30 keep 60 'the deployment' refresh_deployment
  AFTER=40 keep 60 "the add-ons' replicas to be spread" spread_replicas
  AFTER=40 keep 60 'the loss of the store to be reported' object_to_store
  AFTER=120 keep 120 'etcd to be defragmented' defragment_when_due
}

# Recent patches of kubeadm give the API server a certificate that reaches kubelets only through this binding. Its own
# phase makes it, but in an upgrade that waits for the last master, and logs and exec must work through the first.
grant_kubelet_access() {
  local name=kubeadm:apiserver-kubelet-client found
  found=$(call_api "$API_NAME" "apis/rbac.authorization.k8s.io/v1/clusterrolebindings/$name")
  [[ -z $found ]] || return 0
  kubectl --request-timeout=30s create clusterrolebinding "$name" \
    --clusterrole system:kubelet-api-admin --user kube-apiserver-kubelet-client >/dev/null
}

register_master() {
  local node
  # A Node of this name may still be the predecessor's, which a rolling update is about to delete.
  node=$(call_api "$API_NAME" "api/v1/nodes/$NODE_NAME")
  [[ $(jq -r .status.nodeInfo.machineID <<<"$node") == "$(</etc/machine-id)" ]] || fail 'the kubelet has not registered yet'
  init_phase "$MASTER_CONFIG" mark-control-plane
  label_node "$NODE_NAME" "$BOOT_DIR/machine.json"
}

# The kubelet starts with a certificate that kubeadm made, and cannot renew that one.
finalize_kubelet() {
  [[ -e /var/lib/kubelet/pki/kubelet-client-current.pem ]] || fail 'the kubelet has no certificate of its own yet'
  init_phase "$MASTER_CONFIG" kubelet-finalize all
}

# The same on every master that booted from the same settings.
settings_digest() {
  jq 'map(select(.kind != "InitConfiguration"))' "$BOOT_DIR/kubeadm.json" | cat - "$BOOT_DIR/bundles" | sha256_of /dev/stdin
}

# The cluster records which settings it last got, so they are applied once, whichever master comes first.
configure_cluster() {
  local config=$RUN_DIR/shared.yaml wanted applied own stored
  wanted=$(settings_digest)
  applied=$(read_config_map keelson settings)
  [[ $applied != "$wanted" ]] || return 0
  own=$(machine .kubernetesVersion)
  stored=$(stored_version)
  # A master that is due to be replaced must not undo what its successors applied. One that is ahead of the stored
  # version has no successors yet, and new nodes are waiting for it.
  if [[ -n $applied ]] && ! is_older "$stored" "$own"; then
    store_get "$KEELSON_BUNDLE" "$RUN_DIR/current"
    [[ $(sha256_of "$RUN_DIR/current") == "$(<"$BOOT_DIR/sha256")" ]] || return 0
  fi
  if [[ -n $stored && $stored != "$own" ]]; then
    refresh_deployment
    require_masters_upgraded
    rm -f "$STATE_DIR/done/uploaded"
  fi
  attempt take_lock settings 300
  # Its holder is doing the same work, so there is no hurry.
  ((status == 0)) || { sleep 15 && return 1; }

  # The phase always creates a token. This one is never published.
  kubeadm_config 'document("InitConfiguration"; .bootstrapTokens //= [{ttl: "1m"}])' >"$config"
  once uploaded upload_settings "$config"
  printf '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "keelson"}, "data": {"settings": "%s"}}' "$wanted" |
    apply_object api/v1/namespaces/kube-system/configmaps/keelson
  release_lock settings
  log "Applied the cluster's settings."
}

# A slot that does not answer counts as not upgraded, since its machine may come back with the old version.
require_masters_upgraded() {
  local own slots slot address version
  own=$(served_version "$ADDRESS")
  [[ -n $own ]] || fail "this master's API server does not answer"
  slots=$(slot_addresses)
  while read -r slot address; do
    [[ $address != "$ADDRESS" ]] || continue
    version=$(served_version "$address")
    [[ $version == "$own" ]] ||
      fail "they are applied once every master runs Kubernetes $own, and $slot ${version:+runs }${version:-does not answer}"
  done <<<"$slots"
}

upload_settings() {
  local addon
  init_phase "$1" upload-config all
  init_phase "$1" bootstrap-token --skip-token-print
  # Nodes need nothing more to join, so they should not wait for the next round.
  attempt publish_join_token "$RUN_DIR/first-token.json"
  # kubeadm honours skipPhases only in a full init.
  for addon in $(jq -r '["kube-proxy", "coredns"] - [.[].skipPhases[]? | ltrimstr("addon/")] | .[]' "$BOOT_DIR/kubeadm.json"); do
    init_phase "$1" addon "$addon"
  done
}

# publish_join_token WORK_FILE
publish_join_token() {
  local key token_file=$1 found
  key=$(store_key join token.json)
  fetch_trust "$token_file.trust"
  store_find "$key" "$token_file"
  if [[ -e $token_file ]] && jq -e --slurpfile trust "$token_file.trust" --argjson time "$EPOCHSECONDS" \
    '.expires - $time > 1800 and .ca == $trust[0].ca' "$token_file" >/dev/null; then
    # A restored cluster does not know the tokens that were made after its backup.
    found=$(call_api "$API_NAME" "api/v1/namespaces/kube-system/secrets/bootstrap-token-$(jq -r '.token[:6]' "$token_file")")
    [[ -z $found ]] || return 0
  fi
  found=$(call_api "$API_NAME" apis/rbac.authorization.k8s.io/v1/namespaces/kube-public/rolebindings/kubeadm:bootstrap-signer-clusterinfo)
  [[ -n $found ]] || fail "the cluster's settings are not in place yet"
  update_cluster_info "$token_file.trust"
  kubeadm token create --kubeconfig "$KUBECONFIG" --ttl 1h --description 'Lets nodes join' |
    jq -R --slurpfile trust "$token_file.trust" '{format: 1, token: ., expires: (now + 3600 | floor), ca: $trust[0].ca}' \
      >"$token_file.new"
  store_put "$key" "$token_file.new"
}
