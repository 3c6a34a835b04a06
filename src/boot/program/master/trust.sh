# shellcheck shell=bash
# shellcheck disable=SC2016 # The dollar signs are jq's.
# The CAs that nodes and clients should trust. Masters differ during a rotation, so they all pass on what the store says.

# fetch_trust FILE: the first master writes it, and after that only keelson rotate does.
fetch_trust() {
  local key
  key=$(store_key join trust.json)
  store_find "$key" "$1"
  [[ ! -e $1 ]] || return 0
  jq -n --rawfile ca "$PKI/ca.crt" '{format: 1, generation: 0, ca: $ca}' >"$1.new"
  store_put "$key" "$1.new" absent
  store_get "$key" "$1"
}

publish_trust() {
  local trust=$RUN_DIR/trust.json
  fetch_trust "$trust"
  publish_ca "$trust"
  update_cluster_info "$trust"
}

# For people who may not read the keys, and need only to verify the API server's certificate.
publish_ca() {
  local key file=$RUN_DIR/authority.json
  key=$(store_key state authority.json)
  jq '{format: 1, ca}' "$1" >"$file.new"
  store_find "$key" "$file"
  [[ -e $file && $(<"$file") == "$(<"$file.new")" ]] || store_put "$key" "$file.new"
}

# kubeadm join ends up with the CA in this ConfigMap, which a restore may have brought from another cluster.
update_cluster_info() {
  local path=api/v1/namespaces/kube-public/configmaps/cluster-info found patch
  found=$(call_api "$API_NAME" "$path")
  patch=$(jq -c --slurpfile trust "$1" '.data.kubeconfig as $old | $old
    | sub("certificate-authority-data: \\S+"; "certificate-authority-data: \($trust[0].ca | @base64)")
    | select(. != $old) | {data: {kubeconfig: .}}' <<<"$found")
  [[ -z $patch ]] || merge_patch "$path" "$patch" >/dev/null
}
