# shellcheck shell=bash
# shellcheck disable=SC2016,SC2153 # The dollar signs are jq's, and facts.sh sets ADDRESS.
# One etcd member: its data, its static pod and its API. CLUSTER is main or events.

holds_member() { compgen -G "/mnt/etcd-$1/data/member/wal/*.wal" >/dev/null; }

etcd_pod() { if [[ $1 == main ]]; then echo etcd; else echo "etcd-$1"; fi; }
etcd_manifest() { echo "$MANIFESTS/$(etcd_pod "$1").yaml"; }

# etcd_port CLUSTER client|peer|metrics
etcd_port() { echo "${ETCD_PORTS[$1.$2]}"; }
peer_url() { echo "https://$ADDRESS:$(etcd_port "$1" peer)"; }
all_peers() {
  deployment --arg port "$(etcd_port "$1" peer)" '[.slots[] | "\(.name)=https://\(.address):\($port)"] | join(",")'
}

# write_etcd_manifest CLUSTER new|existing INITIAL_CLUSTER
write_etcd_manifest() {
  local folder=$RUN_DIR/etcd-$1 pod manifest restore requests
  # The token makes a restored cluster another one, which members from before cannot disturb.
  restore=$(volume_restore "$1")
  rm -rf "$folder"
  mkdir "$folder"
  kubeadm_config 'document("ClusterConfiguration"; .etcd.local |= (.dataDir = $data | .extraArgs |= arguments(($ports.tuning.flags // {}) + {
      name: $slot, "initial-cluster": $members, "initial-cluster-state": $state, "initial-cluster-token": $token,
      "advertise-client-urls": "https://\($address):\($ports.client)",
      "listen-client-urls": "https://127.0.0.1:\($ports.client),https://\($address):\($ports.client)",
      "initial-advertise-peer-urls": "https://\($address):\($ports.peer)",
      "listen-peer-urls": "https://\($address):\($ports.peer)",
      "listen-metrics-urls": (["http://127.0.0.1:\($ports.metrics)"] + ($ports.tuning.metricsUrls // []) | join(","))
    })))' --arg data "/mnt/etcd-$1/data" --arg slot "$GROUP" --arg state "$2" --arg members "$3" \
    --arg token "$1-${restore:-$(deployment_id)}" --argjson ports "$(machine ".etcd.$1")" >"$folder/config"
  # kubeadm knows one etcd, and writes elsewhere only in a dry run.
  KUBEADM_INIT_DRYRUN_DIR=$folder init_phase "$folder/config" etcd local --dry-run
  pod=$(etcd_pod "$1")
  manifest=$(sed -E "s/^(  name|    component): etcd$/\1: $pod/" "$(find "$folder" -name etcd.yaml)")
  requests=$(machine ".etcd.$1"'.tuning.requests // {} | select(. != {}) | to_entries | map("\(.key)=\(.value)") | join(",")')
  [[ -z $requests ]] || manifest=$(kubectl set resources --local -f - -o yaml --requests "$requests" <<<"$manifest")
  install -d -m 700 "/mnt/etcd-$1/data"
  write_file "$(etcd_manifest "$1")" 600 <<<"$manifest"
}

stop_member() {
  rm -f "$(etcd_manifest "$1")"
  holds_member "$1" || return 0
  # The kubelet needs a moment to notice. etcd then holds this lock until it has ended.
  sleep 5
  flock --wait 60 "/mnt/etcd-$1/data/member/snap/db" true || fail 'the old member has not stopped yet'
}

ETCD_CLIENT=(--noproxy '*' --connect-timeout 1 --max-time 8
  --cacert "$PKI/etcd/ca.crt" --cert "$PKI/etcd/healthcheck-client.crt" --key "$PKI/etcd/healthcheck-client.key")
# The check reads through a quorum. A full database still serves reads.
ETCD_HEALTH='health?exclude=NOSPACE'

# call_etcd CLUSTER ADDRESS PATH BODY [CURL_ARGUMENTS...]
call_etcd() {
  local reply
  reply=$(curl --silent --show-error --fail-with-body "${ETCD_CLIENT[@]}" "${@:5}" --data "$4" \
    "https://$2:${ETCD_PORTS[$1.client]}/$3") || fail "$2 answered ${reply:-nothing}"
  echo "$reply"
}

# etcd_is_healthy CLUSTER ADDRESS [CURL_ARGUMENTS...]
etcd_is_healthy() {
  curl --silent --fail "${ETCD_CLIENT[@]}" "${@:3}" --output /dev/null "https://$2:${ETCD_PORTS[$1.client]}/$ETCD_HEALTH"
}

# find_quorum CLUSTER: prints {address, members} from the first voting member that has a quorum, or nothing.
find_quorum() {
  local address members
  for address in "$ADDRESS" $(deployment --arg own "$ADDRESS" '.slots[].address | select(. != $own)'); do
    if etcd_is_healthy "$1" "$address" && members=$(call_etcd "$1" "$address" v3/cluster/member/list '{}' 2>/dev/null); then
      jq -c --arg address "$address" '{address: $address, members}' <<<"$members"
      return
    fi
  done
}

# change_members CLUSTER QUORUM add|remove|promote|update BODY
change_members() { call_etcd "$1" "$(jq -r .address <<<"$2")" "v3/cluster/member/$3" "$4"; }

# own_member CLUSTER QUORUM: prints this slot's member, or nothing. One that has never started has no name.
own_member() {
  jq -c --arg slot "$GROUP" --arg url "$(peer_url "$1")" \
    'first(.members[] | select(.name == $slot or .peerURLs == [$url]))' <<<"$2"
}
