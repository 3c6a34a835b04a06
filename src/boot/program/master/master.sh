# shellcheck shell=bash
# shellcheck disable=SC2016 # The dollar signs are jq's.

MASTER_CONFIG=$RUN_DIR/master.yaml

boot_master() {
  local clusters disks
  read -ra clusters <<<"$ETCD_CLUSTERS"
  export KUBECONFIG=/etc/kubernetes/super-admin.conf
  optional release_pod_addresses
  learn_deployment
  check_history_early
  write_api_hosts "$ADDRESS"
  together mount_etcd_volume "${clusters[@]}" &
  disks=$!
  await 'the host to be prepared' prepare_host
  await 'the metadata service to be closed to pods' cloud_shield
  optional start_registry_logins
  write_master_config
  pull_images_early
  wait "$disks"

  # The deployment may have changed while a volume was awaited.
  if [[ $STATE_DIR/deployment.json -nt $MASTER_CONFIG ]]; then write_master_config; fi
  await "the cluster's keys" once certificates issue_certificates
  write_api_credentials
  # The kubelet watches this folder only if it is there from the start. Otherwise it looks every 20 seconds.
  mkdir -p "$MANIFESTS"
  # Nothing else starts the kubelet, so etcd never runs without its volume.
  once kubelet init_phase "$MASTER_CONFIG" kubelet-start
  systemctl start kubelet
  optional announce_backups
  start_reporting
  together start_etcd "${clusters[@]}"
  optional choose_signer
  optional prepare_encryption
  optional prepare_token_webhook
  once control-plane init_phase "$MASTER_CONFIG" control-plane all
  await 'the API server' wait_for_api
  log 'The API server is ready.'
  # By now the kubelet waits up to a minute between its attempts to reach it.
  once reconnected systemctl restart kubelet
  start_maintenance
  optional start_publishing_keys
  optional start_switching_signer
  optional start_encrypting
  optional start_backups
}

wait_for_api() { curl "${READY_CHECK[@]}" "${EVERY_SECOND[@]}" 20 --output /dev/null "https://$ADDRESS:$API_PORT/readyz"; }

# Saves time while keys are made and etcd forms. The kubelet pulls whatever this does not. The subshell hides the
# job from the wait in main.sh.
pull_images_early() { (kubeadm config images pull --config "$MASTER_CONFIG" &>/dev/null &); }

# In a new cluster the answer takes seconds, which pass while the host is prepared.
check_history_early() { [[ -e $STATE_DIR/done/certificates ]] || (find_formed main "$RUN_DIR/early" &>/dev/null &); }

# This copy names the machine's own addresses, so it is never uploaded.
write_master_config() {
  deployment .cloudConfig | write_file /etc/kubernetes/cloud.conf
  kubeadm_config 'document("ClusterConfiguration";
    ($deployment[0] | .apiNames + [.slots[] | select(.name == $slot) | .publicAddress // empty]) as $names
    | .apiServer.certSANs |= ((. // []) + ($names | map(ascii_downcase)) | unique))' \
    --slurpfile deployment "$STATE_DIR/deployment.json" --arg slot "$GROUP" >"$MASTER_CONFIG.new"
  mv "$MASTER_CONFIG.new" "$MASTER_CONFIG"
}
