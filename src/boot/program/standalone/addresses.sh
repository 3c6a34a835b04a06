# shellcheck shell=bash
# For a cloud where a master comes back at another address. Every machine follows the deployment closely, in its own
# hosts file and in those of its pods.

override learn_deployment learn_and_follow_deployment
learn_and_follow_deployment() {
  local seconds=20
  overridden
  optional await_own_slot
  optional write_peer_hosts
  # etcd has no quorum until the masters know each other.
  [[ $ROLE != master ]] || seconds=5
  AFTER=$seconds keep "$seconds" "the masters' addresses" follow_masters
}

follow_masters() {
  refresh_deployment 2>/dev/null
  optional update_api_hosts
  optional write_peer_hosts
  replace_pod_hosts
}

# A pod on the host's network has a copy of the hosts file from when it started. An old address must leave that copy
# too, since each connection would first wait for it, and the cloud may give it to another machine.
replace_pod_hosts() {
  local mark=' # keelson(-etcd)?$' wanted sorted copy old new copies=(/var/lib/kubelet/pods/*/etc-hosts) LC_ALL=C
  wanted=$(grep -E "$mark" /etc/hosts) || return 0
  sorted=$(sort <<<"$wanted")
  mapfile -t copies < <(grep --files-with-matches --no-messages -E "$mark" /dev/null "${copies[@]}")
  for copy in "${copies[@]}"; do
    old=$(cat "$copy" 2>/dev/null && echo .) || continue
    [[ $(grep -E "$mark" <<<"$old" | sort) != "$sorted" ]] || continue
    new=$(sed -E "/$mark/d; /^ *$/d" <<<"${old%.}")$'\n'$wanted$'\n'
    # It is mounted, so it cannot be replaced. It is padded and not cut short, so that no reader finds it empty.
    printf '%-*s' $((${#old} - 1)) "$new" 1<>"$copy"
  done
}
