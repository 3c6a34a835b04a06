# shellcheck shell=bash
# shellcheck disable=SC2016 # The dollar signs are jq's.
# Installs one add-on. Only one master may run this at a time.

# apply_addon NAME
apply_addon() {
  local addon digest record plan write=write_objects objects chart
  addon=$(jq -c --arg name "$1" '.installed[], .custom[] | select(.name == $name)' "$ADDONS")
  digest=$(sha256sum <<<"$addon" | cut -c 1-32)
  record=$(read_addon_record "$1")
  # A record from before digests were kept is taken to be current.
  plan=$(jq -r --slurpfile record <(echo "$record") --arg digest "$digest" '$record[0] as $record
    | if .applied != "once" then "apply" elif $record == null then "create"
      elif .followsEdits and ($record.digest // $digest) != $digest then "apply" else "leave" end' <<<"$addon")
  if [[ $plan == leave ]]; then
    jq --arg digest "$digest" '.digest //= $digest' <<<"$record" | write_addon_record "$1" "$record"
    return
  fi
  [[ $plan != create ]] || write=create_objects

  addon=$(with_serving_certificate <<<"$addon")
  chart=$(jq -c '.chart // empty' <<<"$addon")
  objects=$(write_stage "$write" definitions "$addon" && write_stage "$write" built-in "$addon")
  remove_outdated_release "$1" "$record" "$chart"
  if [[ -n $chart ]]; then
    # So that a release is never without a record, and is uninstalled even if the rest fails.
    [[ -n $record || $plan == create ]] || update_addon_record "$1" '' "$objects" ''
    apply_chart "$1" "$chart" "$(jq -r .applied <<<"$addon")"
  fi
  objects+=$(write_stage "$write" custom "$addon")
  jq -c --slurpfile record <(echo "$record") '(.amends.objects // ($record[0].restore // "[]" | fromjson))[]' <<<"$addon" |
    amend_objects
  update_addon_record "$1" "$record" "$objects" "$digest"
}

# write_stage WRITER STAGE JSON: prints what the writer does. kubectl cannot send an object before its kind is served,
# and a chart may be what serves it.
write_stage() {
  local objects
  objects=$(jq -c --slurpfile wanted "$ADDONS" --arg stage "$2" '.objects[] | select($stage == (
    if .kind == "CustomResourceDefinition" then "definitions"
    elif .apiVersion | split("/")[:-1] | join("") | IN($wanted[0].builtInGroups[]) then "built-in"
    else "custom" end))' <<<"$3")
  [[ -n $objects ]] || return 0
  "$1" <<<"$objects" || return
  [[ $2 != definitions ]] || kubectl wait --for condition=Established --timeout 60s -f - <<<"$objects" >/dev/null
}

# Reads an object a line, and prints a reference to each, with the namespace that the server gave it.
write_objects() {
  jq -cs '{apiVersion: "v1", kind: "List", items: .}' | force_apply -o json |
    jq -c '(.items // [.])[] | {apiVersion, kind, namespace: .metadata.namespace, name: .metadata.name}'
}

# Like write_objects, but it leaves existing objects alone, since users may have edited them.
create_objects() {
  local object found
  while IFS= read -r object; do
    found=$(addon_kubectl get --ignore-not-found -o name -f - <<<"$object") || return
    if [[ -z $found ]]; then write_objects <<<"$object" || return; fi
  done
}

# Reads parts of objects that something else made. They are never recorded, so never deleted.
amend_objects() {
  local objects
  objects=$(cat)
  # Not as a List, which kubectl would itself check for required fields.
  [[ -z $objects ]] || force_apply <<<"$objects" >/dev/null
}

force_apply() { addon_kubectl apply --server-side --force-conflicts --field-manager=keelson -f - "$@"; }

addon_kubectl() { kubectl --request-timeout=30s "$@"; }

# Reads an add-on, and prints it with webhooks that trust the certificate which it asks for. That is self-signed, so
# that no pod holds one from the cluster's CA, and lasts as long as the CA does.
with_serving_certificate() {
  local addon name certificate key=$RUN_DIR/serving.key
  addon=$(cat)
  name=$(jq -r '.servingCertificate // empty' <<<"$addon")
  [[ -n $name ]] || { echo "$addon" && return; }
  certificate=$(addon_kubectl -n kube-system get secret "$name-cert" --ignore-not-found -o 'jsonpath={.data.tls\.crt}')
  if [[ -z $certificate ]]; then
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 3650 -subj "/CN=$name" \
      -addext "subjectAltName=DNS:$name.kube-system.svc" -keyout "$key" -out "$key.crt" 2>/dev/null
    addon_kubectl -n kube-system create secret tls "$name-cert" --key "$key" --cert "$key.crt" >/dev/null
    certificate=$(base64 --wrap 0 "$key.crt")
    rm "$key" "$key.crt"
  fi
  jq -c --arg certificate "$certificate" '(.objects[].webhooks[]?.clientConfig.caBundle) = $certificate' <<<"$addon"
}
