# shellcheck shell=bash
# shellcheck disable=SC2016 # The dollar signs are jq's.

boot_node() {
  learn_deployment
  await 'the host to be prepared' prepare_host
  await 'the metadata service to be closed to pods' cloud_shield
  optional start_registry_logins
  shorten_failover
  optional leave_warm_pool
  update_api_hosts
  if ! has_joined; then
    log "Waiting for a master's API server."
    wait_for_a_master
  fi
  await 'this node to join the cluster' join_cluster
  rm -f /etc/kubernetes/bootstrap-kubelet.conf
  printf 'cacert = "%s"\ncert = "%s"\n' "$NODE_CA" "$KUBELET_CERTIFICATE" >"$API_CREDENTIALS"
  systemctl start kubelet
  log 'This node has joined.'
  AFTER=5 keep 5 'the hosts file' update_api_hosts
  keep 15 "the cluster's keys to be followed" follow_keys
  AFTER=30 keep 30 "the pods' hosts files" update_pod_hosts
  AFTER=30 keep 60 'the deployment' refresh_deployment
}

# By default a kubelet takes 45 seconds to give up on a master that has stopped answering. Its last heartbeat may be 10
# seconds older still, and after 50 its Node is no longer Ready.
shorten_failover() {
  printf '[Service]\nEnvironment=HTTP2_READ_IDLE_TIMEOUT_SECONDS=10 HTTP2_PING_TIMEOUT_SECONDS=10\n' |
    write_file /etc/systemd/system/kubelet.service.d/20-failover.conf
  systemctl daemon-reload
}

# The kubelet writes its kubeconfig before it has a certificate, so only the certificate shows that it has joined.
has_joined() {
  [[ -s /etc/kubernetes/kubelet.conf ]] &&
    openssl x509 -checkend 0 -in "$KUBELET_CERTIFICATE" &>/dev/null
}

join_cluster() {
  local token_file=$RUN_DIR/token.json discovery=$RUN_DIR/discovery.conf
  if has_joined; then return; fi
  # A node may not list the store, so a token that is not there yet reads as forbidden.
  attempt store_get "$(store_key join token.json)" "$token_file"
  # shellcheck disable=SC2154 # attempt sets it.
  ((status == 0)) || fail 'no master has published a join token yet, or the store is out of reach'
  (($(jq .expires "$token_file") > EPOCHSECONDS)) || fail 'the join token has expired, so no master is working'
  refresh_deployment
  update_api_hosts

  systemctl stop kubelet
  rm -f /etc/kubernetes/{kubelet.conf,bootstrap-kubelet.conf,pki/ca.crt} /var/lib/kubelet/pki/kubelet-client*
  jq --arg server "https://$API_NAME:$API_PORT" '{
    apiVersion: "v1", kind: "Config", "current-context": "join",
    clusters: [{name: "join", cluster: {server: $server, "certificate-authority-data": (.ca | @base64)}}],
    users: [{name: "join", user: {token}}],
    contexts: [{name: "join", context: {cluster: "join", user: "join"}}]
  }' "$token_file" >"$discovery"
  jq -r .ca "$token_file" >"$RUN_DIR/ca.crt"
  jq -r --arg ca "$RUN_DIR/ca.crt" '"cacert = \"\($ca)\"", "header = \"Authorization: Bearer \(.token)\""' "$token_file" >"$API_CREDENTIALS"
  require_masters_ahead
  kubeadm_config 'document("JoinConfiguration";
    .discovery = {file: {kubeConfigPath: $discovery}} | .timeouts.discovery //= "30s")' \
    --arg discovery "$discovery" >"$RUN_DIR/join.yaml"
  run_kubeadm join --config "$RUN_DIR/join.yaml"
}
