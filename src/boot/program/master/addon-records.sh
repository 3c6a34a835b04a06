# shellcheck shell=bash
# shellcheck disable=SC2016 # The dollar signs are jq's.
# A ConfigMap records what was installed for an add-on, so that any master can take it away again. Only records with a
# label count as the store's to remove: earlier ones may be of add-ons that left a manifest long ago, and still run.

# read_addon_record NAME: prints its data, or nothing if it was never installed.
read_addon_record() {
  call_api "$API_NAME" "api/v1/namespaces/kube-system/configmaps/keelson-addon-$1" | jq -cS '.data // empty'
}

# write_addon_record NAME OLD: reads the new data.
write_addon_record() {
  local record
  record=$(jq -cS .)
  [[ $record != "$2" ]] || return 0
  jq --arg name "$1" '{apiVersion: "v1", kind: "ConfigMap", data: .,
    metadata: {name: "keelson-addon-\($name)", labels: {"keelson/addon": $name}}}' <<<"$record" |
    apply_object "api/v1/namespaces/kube-system/configmaps/keelson-addon-$1"
}

# update_addon_record NAME RECORD REFERENCES DIGEST: deletes what has left the add-on. What it cannot delete stays listed.
update_addon_record() {
  local references=$3
  references+=$(jq -c '.objects | fromjson | .[]' <<<"$2" | prune_objects "$1" false)
  jq -s --slurpfile wanted "$ADDONS" --arg name "$1" --arg digest "$4" '
    def own(list): $wanted[0] | list | map(select(.name == $name))[0];
    own(.installed) as $builtIn
    | {objects: tojson, digest: $digest, release: (($builtIn // own(.custom)).chart.namespace // ""),
      isCustom: ($builtIn == null | tojson), restore: ($builtIn.amends.restore // [] | tojson)}' <<<"$references" | write_addon_record "$1" "$2"
}

# Prints the names of the recorded add-ons that the store no longer has, newest first.
removed_addons() {
  call_api "$API_NAME" 'api/v1/namespaces/kube-system/configmaps?labelSelector=keelson%2Faddon' |
    jq -r --slurpfile wanted "$ADDONS" '.items | sort_by(.metadata.creationTimestamp) | reverse[]
      | .metadata.labels["keelson/addon"] | select(IN($wanted[0] | .installed[], .custom[] | .name) | not)'
}

# remove_addon NAME
remove_addon() {
  local record is_custom release left
  if jq -e --arg name "$1" 'any(.leftToUser[]?; . == $name)' "$ADDONS" >/dev/null; then
    log "Leaving the add-on $1 to you."
  else
    log "Uninstalling the add-on $1."
    record=$(read_addon_record "$1")
    is_custom=$(jq -r '.isCustom // "true"' <<<"$record")
    release=$(jq -r '.release // empty' <<<"$record")
    left=$(jq -c '.objects | fromjson | reverse[]' <<<"$record" | prune_objects "$1" "$is_custom")
    [[ -z $left ]] || fail "could not delete $(jq -rs 'map("\(.kind) \(.name)") | join(", ")' <<<"$left")"
    [[ -z $release ]] || remove_release "$1" "$release" "$is_custom"
    jq -c '.restore // "[]" | fromjson | .[]' <<<"$record" | amend_objects
  fi
  addon_kubectl -n kube-system delete configmap "keelson-addon-$1" --ignore-not-found >/dev/null
}

# prune_objects ADDON KEEPS_CUSTOM_RESOURCES: reads references, and deletes the objects that no add-on has now, except
# for those that may hold data. It prints the references that it could not delete.
prune_objects() {
  local dropped reference
  dropped=$(jq -cn --slurpfile wanted "$ADDONS" --argjson keepsCustom "$2" '$wanted[0] as $wanted
    | (reduce ($wanted | .installed[], .custom[] | .objects[]) as $object ({};
        .["\($object.kind)/\($object.metadata.name)"] += [$object.metadata.namespace | select(. != "") // "default"]
      )) as $namespaces
    | inputs
    | select(.kind | IN($wanted.dataKinds[]) | not)
    | select(($keepsCustom | not) or (.apiVersion | split("/")[:-1] | join("") | IN($wanted.builtInGroups[])))
    | .namespace as $own
    | select($namespaces["\(.kind)/\(.name)"] // [] | any($own == null or . == $own) | not)')
  while IFS= read -r reference; do
    [[ -n $reference ]] || continue
    prune_object "$1" "$reference" </dev/null || echo "$reference"
  done <<<"$dropped"
}

# prune_object ADDON REFERENCE
prune_object() {
  local resource namespace name errors
  # Without its version, which may no longer be served.
  read -r resource namespace name < <(jq -r '([.kind] + (.apiVersion | split("/")[:-1]) | join(".")) as $resource
    | "\($resource) \(.namespace // .home // "default") \(.name)"' <<<"$2")
  log "Deleting $resource $name, which has left the add-on $1."
  errors=$(addon_kubectl -n "$namespace" delete --ignore-not-found --wait=false -- "$resource" "$name" 2>&1) ||
    [[ $errors == *"doesn't have a resource type"* ]] || {
    log "$errors"
    return 1
  }
}
