# shellcheck shell=bash
# shellcheck disable=SC2016 # The dollar signs are jq's.
# The cluster's keys, which one master makes and all share, and the certificates that each issues from them.

PKI=/etc/kubernetes/pki MANIFESTS=/etc/kubernetes/manifests
SHARED_KEYS=(ca.{crt,key} front-proxy-ca.{crt,key} etcd/ca.{crt,key} sa.{key,pub})

issue_certificates() {
  local keys=$RUN_DIR/keys.json key name
  key=$(store_key secrets keys.json)
  store_find "$key" "$keys"
  if [[ ! -e $keys ]]; then
    find_formed main
    if [[ -e $RUN_DIR/formed-main ]] || holds_member main; then
      fail "the cluster has run before, but the store has no $key: restore that object's last version"
    fi
    make_keys >"$keys.new"
    store_put "$key" "$keys.new" absent
    store_get "$key" "$keys"
  fi
  # Nothing reads these until this step is done, and an interrupted one starts over.
  mkdir -p "$PKI/etcd"
  for name in "${SHARED_KEYS[@]}"; do
    # During a rotation the other set is trusted too. kubeadm signs with a file's first certificate.
    (umask 077 && jq -ej --arg name "$name" '(.files[$name] // error("the keys lack \($name)"))
      + (if $name | endswith(".key") then "" else .spare[$name] // "" end)' "$keys" >"$PKI/$name")
  done
  chmod 644 "$PKI"/{ca,front-proxy-ca,etcd/ca}.crt
  jq -j '.bridges[]?' "$keys" >"$PKI/bridges.pem"
  jq '.generation // 0' "$keys" | write_file "$STATE_DIR/keys-generation"
  name_signer "$keys"
  rm "$keys"*

  # kubeadm refuses a pair that an interrupted run left half written.
  rm -f "$PKI"/{apiserver{,-kubelet-client,-etcd-client},front-proxy-client,etcd/{server,peer,healthcheck-client}}.{crt,key}
  rm -f /etc/kubernetes/{admin,super-admin,kubelet,controller-manager,scheduler}.conf
  init_phase "$MASTER_CONFIG" certs all
  init_phase "$MASTER_CONFIG" kubeconfig all
  append_bridges
}

# name_signer KEYS_FILE: the controller manager refuses to sign from a file with two certificates.
name_signer() {
  local patch=$BOOT_DIR/patches/kube-controller-manager-signer+json.json
  discard "$patch"
  jq -j 'select(.spare["ca.crt"]) | .files["ca.crt"]' "$1" >"$PKI/signer.pem"
  [[ -s $PKI/signer.pem ]] || return 0
  # A user's own signer is not the cluster's CA.
  if grep --quiet '"cluster-signing-.*cert-file"' "$BOOT_DIR/kubeadm.json"; then return; fi
  jq -n --arg file "$PKI/signer.pem" \
    '[{op: "add", path: "/spec/containers/0/command/-", value: "--cluster-signing-cert-file=\($file)"}]' | write_file "$patch"
}

# A bridge is a CA's certificate as signed by its predecessor. Most pods read their CA only when they start, and verify
# the API server through these. They admit no client.
append_bridges() {
  local leaf
  [[ -s $PKI/bridges.pem ]] || return 0
  leaf=$(openssl x509 -in "$PKI/apiserver.crt")
  cat - "$PKI/bridges.pem" <<<"$leaf" | write_file "$PKI/apiserver.crt"
}

make_keys() {
  local folder=$RUN_DIR/new-keys name files=()
  rm -rf "$folder"
  mkdir "$folder"
  kubeadm_config 'document("ClusterConfiguration"; .certificatesDir = $folder)' --arg folder "$folder" >"$folder/config"
  for name in ca front-proxy-ca etcd-ca; do init_phase "$folder/config" certs "$name"; done
  openssl genpkey -quiet -algorithm RSA -pkeyopt rsa_keygen_bits:2048 -out "$folder/sa.key"
  openssl pkey -in "$folder/sa.key" -pubout -out "$folder/sa.pub"
  for name in "${SHARED_KEYS[@]}"; do files+=(--rawfile "$name" "$folder/$name"); done
  jq -n "${files[@]}" '{format: 1, files: $ARGS.named}'
  rm -r "$folder"
}

write_api_credentials() {
  local identity=$RUN_DIR/admin.pem
  sed -n 's/^ *client-\(certificate\|key\)-data: //p' "$KUBECONFIG" | base64 --decode | write_file "$identity" 600
  printf 'cacert = "%s"\ncert = "%s"\n' "$PKI/ca.crt" "$identity" | write_file "$API_CREDENTIALS" 600
}

# Renews when a third of the certificates' life is left. The lock is kept, so masters restart minutes apart.
renew_certificates() {
  local issued expires component manifest
  # Someone may have renewed them by hand.
  if [[ $KUBECONFIG -nt $API_CREDENTIALS ]]; then write_api_credentials; fi
  if [[ ! -e $STATE_DIR/renewing ]]; then
    # kubeadm dates every certificate from its CA's start, so only the file knows when it was issued.
    issued=$(stat --format %Y "$PKI/apiserver.crt")
    expires=$(date +%s --date "$(openssl x509 -noout -enddate -in "$PKI/apiserver.crt" | cut -d = -f 2)")
    ((expires - EPOCHSECONDS < (expires - issued) / 3)) || return 0
    take_lock renewal 300
    write_file "$STATE_DIR/renewing" </dev/null
  fi
  run_kubeadm certs renew all --config "$MASTER_CONFIG"
  append_bridges
  write_api_credentials
  # etcd rereads its certificates for each connection. The others restart when their manifests change.
  for component in kube-apiserver kube-controller-manager kube-scheduler; do
    manifest=$(kubectl annotate --local --overwrite -o yaml -f "$MANIFESTS/$component.yaml" "keelson/renewed=$EPOCHSECONDS")
    write_file "$MANIFESTS/$component.yaml" 600 <<<"$manifest"
  done
  rm "$STATE_DIR/renewing"
  log 'Renewed the certificates.'
}
