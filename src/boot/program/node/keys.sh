# shellcheck shell=bash
# shellcheck disable=SC2016,SC2154 # The dollar signs are jq's, and attempt sets the status.
# A node's part in keelson rotate. It takes up new keys in place, so its pods keep running.

NODE_CA=/etc/kubernetes/pki/ca.crt KUBELET_CERTIFICATE=/var/lib/kubelet/pki/kubelet-client-current.pem

# The Node's annotations say when it is this node's turn, and which keys it has. What to trust comes only from the
# store, where a stolen certificate cannot write.
follow_keys() {
  local node wanted reported own=-1 record=$STATE_DIR/keys-generation trust=$RUN_DIR/trust.json
  node=$(call_api "$API_NAME" "api/v1/nodes/$NODE_NAME" \
    --header 'Accept: application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1' 2>/dev/null) || return 0
  [[ -n $node ]] || return 0
  read -r wanted reported < <(jq -r '.metadata.annotations
    | [.["keelson/keys-wanted"], .["keelson/keys"]] | map(tonumber? // -1 | floor) | "\(.[0]) \(.[1])"' <<<"$node")
  [[ ! -e $record ]] || own=$(<"$record")
  if ((own < 0 || own < wanted)); then
    attempt store_get "$(store_key join trust.json)" "$trust" 2>/dev/null
    # Masters from an older Keelson publish none.
    ((status == 0)) || { sleep 45 && return; }
    [[ $(jq --argjson own "$own" '.generation > ([$own, 0] | max)' "$trust") != true ]] || adopt_trust "$trust"
    own=$(jq .generation "$trust")
    write_file "$record" <<<"$own"
  fi
  ((reported == own)) ||
    merge_patch "api/v1/nodes/$NODE_NAME" "{\"metadata\": {\"annotations\": {\"keelson/keys\": \"$own\"}}}" >/dev/null
}

# adopt_trust TRUST_FILE: it names no signer while masters may sign with either CA.
adopt_trust() {
  local signer=$RUN_DIR/signer.crt kubeconfig serving=/var/lib/kubelet/pki/kubelet-server-current.pem
  jq -j .ca "$1" | write_file "$NODE_CA"
  kubeconfig=$(sed -E "s|(certificate-authority-data:) .*|\1 $(base64 --wrap 0 "$NODE_CA")|" /etc/kubernetes/kubelet.conf)
  write_file /etc/kubernetes/kubelet.conf 600 <<<"$kubeconfig"
  jq -j '.signer // .ca' "$1" >"$signer"
  is_signed_by "$signer" "$KUBELET_CERTIFICATE" || renew_kubelet_certificate "$signer"
  # With serverTLSBootstrap, the kubelet asks for another when it finds none.
  [[ ! -e $serving ]] || is_signed_by "$signer" "$serving" || rm "$serving"
  # This also makes it fetch new tokens for its pods.
  systemctl restart kubelet
  # Their readiness is probed afresh, which must be over before another node's turn.
  sleep 15
  systemctl is-active --quiet kubelet || fail 'the kubelet has not come back'
  log "Took up generation $(jq .generation "$1") of the cluster's keys."
}

is_signed_by() { openssl verify -no_check_time -no-CApath -no-CAstore -CAfile "$1" "$2" &>/dev/null; }

# As the kubelet does when its certificate grows old. The old one is in use until the new one is whole.
renew_kubelet_certificate() {
  local key=$RUN_DIR/kubelet.key path=apis/certificates.k8s.io/v1/certificatesigningrequests name tries
  name=$(openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -keyout "$key" \
    -subj "/O=system:nodes/CN=system:node:$NODE_NAME" 2>/dev/null |
    jq -Rs '{metadata: {generateName: "keelson-"}, spec: {request: @base64,
      signerName: "kubernetes.io/kube-apiserver-client-kubelet", usages: ["digital signature", "client auth"]}}' |
    call_api "$API_NAME" "$path" --header 'Content-Type: application/json' --data-binary @- | jq -er .metadata.name)
  for ((tries = 0; tries < 30; tries++)); do
    sleep 2
    call_api "$API_NAME" "$path/$name" | jq -j '.status.certificate // "" | @base64d' >"$key.crt"
    [[ ! -s $key.crt ]] || break
  done
  is_signed_by "$1" "$key.crt" || fail "the request $name got no certificate from the current CA"
  # The kubelet insists on a link here.
  cat "$key.crt" "$key" | write_file "${KUBELET_CERTIFICATE%current.pem}$name.pem" 600
  ln -sfn "${KUBELET_CERTIFICATE%current.pem}$name.pem" "$KUBELET_CERTIFICATE"
  rm "$key" "$key.crt"
}
