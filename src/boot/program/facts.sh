# shellcheck shell=bash
# What this machine knows of itself and of its deployment.

machine() { jq -r "$@" "$BOOT_DIR/machine.json"; }
deployment() { jq -r "$@" "$STATE_DIR/deployment.json"; }

learn_identity() {
  local identity
  identity=$(cloud_identity)
  write_file "$RUN_DIR/identity.json" <<<"$identity"
}

# shellcheck disable=SC2016,SC2034 # The dollar signs are jq's, and the other parts read these.
read_facts() {
  local facts name port
  facts=$(machine --slurpfile own "$RUN_DIR/identity.json" '
    ($own[0] as $own | [$own.name, $own.address, $own.providerId, .cluster, .role, .group, .api.name, .api.port]
      + (.etcd // {} | keys) | join(" ")),
    (.etcd // {} | paths(numbers) as $path | "\($path | join(".")) \(getpath($path))")')
  declare -gA ETCD_PORTS
  {
    read -r NODE_NAME ADDRESS PROVIDER_ID CLUSTER_NAME ROLE GROUP API_NAME API_PORT ETCD_CLUSTERS
    while read -r name port; do ETCD_PORTS["$name"]=$port; done
  } <<<"$facts"
}

# A machine never changes its deployment, so the ID is read once.
learn_deployment() {
  await 'the deployment' refresh_deployment
  DEPLOYMENT_ID=$(deployment .id)
}

deployment_id() { echo "${DEPLOYMENT_ID:-$(deployment .id)}"; }

# store_key AREA NAME: every key holds the deployment's ID, since a bucket can outlive a cluster.
store_key() { echo "$1/$(deployment_id)/$2"; }

store_get() {
  store_find "$1" "$2"
  [[ -e $2 ]] || fail "the store has no $1"
}

fetch_deployment() (
  file=$RUN_DIR/deployment.$BASHPID
  trap 'discard "$file" "$file".*' EXIT
  store_find config/nodes/deployment.json "$file"
  [[ -e $file ]] || refuse_store 'the store has no config/nodes/deployment.json'
  if ! cmp -s "$file" "$STATE_DIR/deployment.json"; then
    require_own_deployment "$file"
    write_file "$STATE_DIR/deployment.json" <"$file"
  fi
  discard "$RUN_DIR/store-refused"
  echo "$EPOCHSECONDS" >"$RUN_DIR/deployment-fetched"
)

# A copied manifest that keeps its configBase overwrites the deployment. User data from an older Keelson names no
# deployment, so such a machine stays with the first that it saw. The oldest deployments name no cluster.
require_own_deployment() {
  local cluster id=${KEELSON_DEPLOYMENT:-} found_cluster found_id
  cluster=$(machine .cluster)
  [[ -n $id || ! -s $STATE_DIR/deployment.json ]] || id=$(deployment .id)
  found_id=$(jq -er .id "$1")
  found_cluster=$(jq -r '.cluster // empty' "$1")
  [[ $found_id == "${id:-$found_id}" && ${found_cluster:-$cluster} == "$cluster" ]] ||
    refuse_store "the store is another cluster's (${found_cluster:-unnamed} $found_id), not this one's ($cluster${id:+ $id}): check configBase"
}

refuse_store() {
  : >"$RUN_DIR/store-refused"
  fail "$1"
}

is_store_refused() { [[ -e $RUN_DIR/store-refused ]]; }

# Slots and volumes change under a running machine. While the store is unreachable or another cluster's, the last copy
# is used.
refresh_deployment() {
  attempt fetch_deployment
  [[ -s $STATE_DIR/deployment.json ]]
}

# For the steps of a boot, which follow one another too closely for it to have changed.
refresh_old_deployment() { is_recent "$RUN_DIR/deployment-fetched" 30 || refresh_deployment; }
