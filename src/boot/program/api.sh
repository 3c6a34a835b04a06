# shellcheck shell=bash
# shellcheck disable=SC2034 # The other parts read these.
# Simple calls to the Kubernetes API. curl makes one for a fifth of what kubectl costs.

# Settings for curl that say who this machine is, and whom it trusts. Each role writes its own.
API_CREDENTIALS=$RUN_DIR/api.conf

# The answer holds nothing secret, and a node has no CA before it joins.
READY_CHECK=(--silent --fail --insecure --noproxy '*' --max-time 2)
# One curl that asks again costs far less than a new one for each try. The number of tries follows.
EVERY_SECOND=(--retry-delay 1 --retry-all-errors --retry)

# call_api HOST PATH CURL_ARGUMENTS...: prints the answer. If there is no such object, it prints nothing.
call_api() {
  local reply code
  reply=$(curl --silent --show-error --noproxy '*' --max-time 10 --config "$API_CREDENTIALS" --write-out '\n%{http_code}' \
    "${@:3}" "https://$1:$API_PORT/$2") || return
  code=${reply##*$'\n'}
  [[ $code == 2* || $code == 404 ]] || fail "the API server answered $code for $2"
  [[ $code == 404 ]] || echo "${reply%$'\n'*}"
}

# apply_object PATH CURL_ARGUMENTS...: like kubectl apply --server-side --force-conflicts, for standard input.
apply_object() {
  local answer
  answer=$(call_api "$API_NAME" "$1?fieldManager=kubectl&force=true" "${@:2}" --request PATCH --data-binary @- \
    --header 'Content-Type: application/apply-patch+yaml')
  [[ -n $answer ]] || fail "the API server has no place for $1"
}

# merge_patch PATH PATCH: prints the object, or nothing if there is none.
merge_patch() { call_api "$API_NAME" "$1" --request PATCH --header 'Content-Type: application/merge-patch+json' --data-binary "$2"; }

# read_config_map NAME KEY: from kube-system. It prints nothing if either is missing.
# shellcheck disable=SC2016 # The dollar sign is jq's.
read_config_map() {
  local found
  found=$(call_api "$API_NAME" "api/v1/namespaces/kube-system/configmaps/$1")
  [[ -z $found ]] || jq -r --arg key "$2" '.data[$key] // empty' <<<"$found"
}
