# shellcheck shell=bash
# shellcheck disable=SC2016,SC2153 # The dollar signs are jq's, and facts.sh sets ADDRESS.
# etcd's members know each other by name, through the hosts file. A change of address in etcd itself needs a quorum,
# which there is not if all masters have moved.

# The apply writes the deployment after it has made this machine. The last one may have had the same private address.
await_own_slot() { await 'the deployment to list this machine' require_own_slot; }

require_own_slot() {
  local listed
  listed=$(deployment --arg slot "$GROUP" --arg own "$PROVIDER_ID" \
    '.slots[] | select(.name == $slot) | "\(.providerId // $own) at \(.address)"')
  [[ $listed != "$PROVIDER_ID at $ADDRESS" ]] || return 0
  refresh_deployment
  fail "it has ${listed:-no machine} in the slot $GROUP, not $PROVIDER_ID at $ADDRESS: finish the apply"
}

peer_name() {
  local label=${1,,}
  echo "${label//[^a-z0-9]/-}.etcd.keelson.internal"
}

write_peer_hosts() {
  local slots slot address peers lines
  slots=$(slot_addresses)
  peers=$(while read -r slot address; do echo "$address $(peer_name "$slot") # keelson-etcd"; done <<<"$slots")
  [[ $(grep ' # keelson-etcd$' /etc/hosts) != "$peers" ]] || return 0
  lines=$(sed '/ # keelson-etcd$/d' /etc/hosts && echo "$peers")
  write_file /etc/hosts <<<"$lines"
}

override peer_url peer_url_by_name
peer_url_by_name() { echo "https://$(peer_name "${2:-$GROUP}"):$(etcd_port "$1" peer)"; }

override all_peers all_peers_by_name
all_peers_by_name() {
  local slots slot peers=''
  slots=$(deployment '.slots[].name')
  for slot in $slots; do peers+=,$slot=$(peer_url "$1" "$slot"); done
  echo "${peers#,}"
}

# A member's certificate has only its own name, so a name that still points to another master's address is refused.
override write_master_config write_master_config_with_peer_name
write_master_config_with_peer_name() {
  PEER_EDIT=".etcd.local.peerCertSANs += [\"$(peer_name "$GROUP")\"]" overridden
}

override write_etcd_manifest write_etcd_manifest_with_peer_name
write_etcd_manifest_with_peer_name() {
  PEER_EDIT=".etcd.local.extraArgs |= arguments({\"initial-advertise-peer-urls\": \"$(peer_url "$1")\"})" overridden "$@"
}

override kubeadm_config kubeadm_config_with_peer_edit
kubeadm_config_with_peer_edit() { overridden "$1 | document(\"ClusterConfiguration\"; ${PEER_EDIT:-.})" "${@:2}"; }
