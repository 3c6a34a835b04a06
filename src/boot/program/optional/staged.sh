# shellcheck shell=bash
# shellcheck disable=SC2016 # The dollar signs are jq's.
# Some settings make an API server write what others cannot read: tokens from a new issuer, or encrypted Secrets. So a
# new master in a running cluster first only accepts them, and starts to use them once every master does.

# Prints {flags, isReady} for each other slot's API server that the cluster knows of. It fails unless one answers.
other_api_servers() {
  local addresses other pods=''
  addresses=$(deployment --arg own "$ADDRESS" '.slots[].address | select(. != $own)')
  for other in $addresses; do
    pods=$(call_api "$other" 'api/v1/namespaces/kube-system/pods?labelSelector=component%3Dkube-apiserver' \
      --connect-timeout 2 2>/dev/null) && break
  done
  [[ -n $pods || -z $addresses ]] || return 1
  jq -c --arg addresses "$addresses" '.items[] | select(.status.hostIP | IN($addresses | splits("\n")))
    | {address: .status.hostIP, flags: .spec.containers[0].command,
      isReady: any(.status.conditions[]?; .type == "Ready" and .status == "True")}' <<<"$pods"
}

# shared_flag FLAG...: prints the first that every other API server has, if there is one. Where none answers, this
# master has nobody to wait for.
shared_flag() {
  local servers
  servers=$(other_api_servers) || servers=''
  jq -rs '. as $servers | first($ARGS.positional[] | select(. as $flag | $servers | all(.flags | index($flag))))' \
    --args -- "$@" <<<"$servers"
}

# all_masters_have FLAG: whether every other slot has a ready API server with it, and none without.
all_masters_have() {
  local servers others
  servers=$(other_api_servers) || return
  others=$(deployment '.slots | length - 1')
  jq -es --arg flag "$1" --argjson others "$others" \
    'all(.flags | index($flag)) and (map(select(.isReady).address) | unique | length) == $others' <<<"$servers" >/dev/null
}
