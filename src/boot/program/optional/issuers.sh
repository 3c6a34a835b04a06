# shellcheck shell=bash
# shellcheck disable=SC2016 # The dollar signs are jq's.
# The issuers of service accounts' tokens. The API server signs as the first, and accepts all.

SIGNER_FILE=$STATE_DIR/signer

issuer_flags() {
  jq -r '.[].apiServer.extraArgs[]? | select(.name == "service-account-issuer") | "--\(.name)=\(.value)"' "$BOOT_DIR/kubeadm.json"
}

# Runs before the API server's pod is first written.
choose_signer() {
  local flags signer
  mapfile -t flags < <(issuer_flags)
  if [[ ! -e $SIGNER_FILE ]]; then
    signer=$(shared_flag "${flags[@]}")
    write_file "$SIGNER_FILE" <<<"${signer:-${flags[0]}}"
  fi
  order_issuers "$(<"$SIGNER_FILE")"
}

# order_issuers SIGNER_FLAG: kubeadm sorts a repeated flag by its values, so it is given one, and a patch adds the rest.
order_issuers() {
  local documents
  issuer_flags | jq -Rn --arg signer "$1" '[inputs | select(. != $signer) | {op: "add", path: "/spec/containers/0/command/-", value: .}]' |
    write_file "$BOOT_DIR/patches/kube-apiserver-issuers+json.json"
  documents=$(sed '/^---$/d' "$MASTER_CONFIG" | jq -rs --arg signer "${1#*=}" 'map(
    if .kind == "ClusterConfiguration" then
      .apiServer.extraArgs |= map(select(.name != "service-account-issuer")) + [{name: "service-account-issuer", value: $signer}]
    else . end | tojson) | join("\n---\n")')
  write_file "$MASTER_CONFIG" <<<"$documents"
}

start_switching_signer() { AFTER=15 keep 15 'the new issuer to sign tokens' switch_signer; }

# The lock is left to expire, so that masters restart their API servers a minute apart.
switch_signer() {
  local flags
  mapfile -t flags < <(issuer_flags)
  [[ $(<"$SIGNER_FILE") != "${flags[0]}" ]] || return 0
  all_masters_have "${flags[0]}" || return 0
  take_lock signer 60
  order_issuers "${flags[0]}"
  init_phase "$MASTER_CONFIG" control-plane apiserver
  write_file "$SIGNER_FILE" <<<"${flags[0]}"
  log "Every master accepts ${flags[0]#*=}, so this one now signs tokens as that issuer."
}
