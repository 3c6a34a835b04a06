# shellcheck shell=bash
# How a node finds the masters, and checks that it is not newer than they are.

# Clients try addresses in order, so ready masters go first. The others stay, since a pod keeps the copy it started
# with. Each node has an order of its own, which spreads the load.
update_api_hosts() {
  local addresses index answers requests=() ready=() others=()
  mapfile -t addresses < <(deployment '.slots[].address' | sort --random-sort --random-source <(sha256sum <<<"$NODE_NAME"))
  for index in "${!addresses[@]}"; do requests+=(--output /dev/null "https://${addresses[index]}:$API_PORT/readyz"); done
  answers=$(curl "${READY_CHECK[@]}" --parallel --parallel-immediate --no-progress-meter --write-out ' %{urlnum}=%{exitcode} ' "${requests[@]}") || true
  for index in "${!addresses[@]}"; do
    if [[ $answers == *" $index=0 "* ]]; then ready+=("${addresses[index]}"); else others+=("${addresses[index]}"); fi
  done
  write_api_hosts "${ready[@]}" "${others[@]}"
}

# Returns when the first is ready, or after a minute or more. Joining would only fail before that, at a far higher cost.
wait_for_a_master() (
  for address in $(deployment '.slots[].address'); do
    curl "${READY_CHECK[@]}" "${EVERY_SECOND[@]}" 60 --output /dev/null "https://$address:$API_PORT/readyz" &
  done
  wait -n || true
  # shellcheck disable=SC2046 # One argument for each job.
  kill $(jobs -p) 2>/dev/null || true
)

# A pod on the host's network, such as kube-proxy, would never learn of a master that was added after it started. Its
# copy is mounted, so it is added to and not replaced.
update_pod_hosts() {
  local addresses address line copy copies=(/var/lib/kubelet/pods/*/etc-hosts)
  addresses=$(deployment '.slots[].address')
  mapfile -t copies < <(grep --files-with-matches --no-messages -F " $API_NAME # keelson" /dev/null "${copies[@]}")
  for copy in "${copies[@]}"; do
    for address in $addresses; do
      line="$address $API_NAME # keelson"
      grep --quiet -xF "$line" "$copy" || echo "$line" >>"$copy"
    done
  done
}

# Kubernetes counts skew in minor versions, so a patch release blocks no node. The stored version stands for the
# slots that do not answer, and the others are asked in case one was downgraded.
require_masters_ahead() {
  local own slots slot address version
  own=$(machine .kubernetesVersion)
  slots=$(slot_addresses)
  while read -r slot address; do
    version=$(served_version "$address")
    if [[ -n $version ]] && is_older "$(minor_version "$version")" "$(minor_version "$own")"; then
      fail "its kubelet $own is newer than the API server $version on $slot: replace the masters with keelson rolling-update"
    fi
  done <<<"$slots"
  version=$(stored_version)
  [[ -n $version ]] || fail "the cluster's settings are not in place yet"
  if is_older "$(minor_version "$version")" "$(minor_version "$own")"; then
    fail "its kubelet $own is newer than the cluster's settings, which stay at $version until every master answers with the new version"
  fi
}
