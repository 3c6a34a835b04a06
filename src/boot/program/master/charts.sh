# shellcheck shell=bash
# shellcheck disable=SC2016 # The dollar signs are jq's.
# Add-ons' Helm charts.

# apply_chart RELEASE JSON APPLIED: a release is labelled with a digest of its source, so an unchanged one fetches nothing.
apply_chart() {
  local release=$1 chart=$2 namespace digest latest resource patch
  namespace=$(jq -r .namespace <<<"$chart")
  digest=$(jq -c '[.name, .version, .values]' <<<"$chart" | sha256sum | cut -c 1-32)
  latest=$(addon_kubectl -n "$namespace" get secrets -l "owner=helm,name=$release" -o json |
    jq -r '[.items[].metadata.labels] | max_by(.version | tonumber) | "\(.status) \(.["keelson-digest"])"')
  if [[ $latest != "deployed $digest" ]]; then
    # A Helm that was killed leaves a pending revision, which would block every later one.
    addon_kubectl -n "$namespace" delete secrets >/dev/null \
      -l "owner=helm,name=$release,keelson-digest,status in (pending-install,pending-upgrade)"
    install_chart "$release" "$chart" "$namespace" "$digest"
  elif [[ $3 == always ]]; then
    restore_release "$release" "$namespace"
  fi
  jq -r '.patches[] | "\(.resource) \(.patch | tojson)"' <<<"$chart" | while read -r resource patch; do
    addon_kubectl -n "$namespace" patch "$resource" --patch "$patch" >/dev/null
  done
}

# restore_release RELEASE NAMESPACE: applies what Helm last rendered, which needs no chart and makes no revision.
restore_release() {
  local manifest config=$RUN_DIR/release.conf
  install_helm
  manifest=$(helm get manifest "$1" --namespace "$2")
  # With --namespace, kubectl would refuse the objects that a chart puts in another.
  install -m 600 "$KUBECONFIG" "$config"
  kubectl --kubeconfig "$config" config set-context --current --namespace "$2" >/dev/null
  force_apply --kubeconfig "$config" <<<"$manifest" >/dev/null
  rm "$config"
}

# remove_outdated_release RELEASE RECORD CHART: if the add-on has lost its chart, or moved it to another namespace.
remove_outdated_release() {
  local was now
  was=$(jq -r '.release // empty' <<<"$2")
  [[ -n $was ]] || return 0
  now=$(jq -r .namespace <<<"$3")
  [[ $was == "$now" ]] || remove_release "$1" "$was" true
}

# remove_release RELEASE NAMESPACE KEEPS_CUSTOM_RESOURCES: helm uninstall would also delete the claims and CRDs among a
# chart's templates.
remove_release() {
  local revisions=(secrets -n "$2" -l "owner=helm,name=$1") found objects left
  found=$(addon_kubectl get "${revisions[@]}" -o name)
  [[ -n $found ]] || return 0
  install_helm
  objects=$(release_objects "$1" "$2")
  left=$(jq -cs 'reverse[] | select(.isKept | not)' <<<"$objects" | prune_objects "$1" "$3")
  [[ -z $left ]] || fail "could not delete $(jq -rs 'map("\(.kind) \(.name)") | join(", ")' <<<"$left")"
  addon_kubectl delete "${revisions[@]}" >/dev/null
}

# release_objects RELEASE NAMESPACE: prints references. One that names no namespace is at home in the release's.
release_objects() {
  local manifest
  manifest=$(helm get manifest "$1" --namespace "$2")
  [[ $manifest == *kind* ]] || return 0
  kubectl annotate --local --overwrite -o json -f - keelson/removed=true <<<"$manifest" |
    jq -c --arg home "$2" '{apiVersion, kind, home: $home} + (.metadata
      | {name, namespace, isKept: (.annotations["helm.sh/resource-policy"] == "keep")})'
}

# install_chart RELEASE JSON NAMESPACE DIGEST: does not wait for pods, which may need a later add-on or a node.
install_chart() {
  local release=$1 chart=$2 work=$RUN_DIR/helm repository name version crd_chart layers layer arguments=()
  repository=$(jq -r .repository <<<"$chart")
  name=$(jq -r .name <<<"$chart")
  version=$(jq -r .version <<<"$chart")
  crd_chart=$(jq -r '.crdChart // empty' <<<"$chart")
  layers=$(jq '.values | length' <<<"$chart")
  mkdir -p "$work"
  for ((layer = 0; layer < layers; layer++)); do
    jq ".values[$layer]" <<<"$chart" >"$work/values-$layer.json"
    arguments+=(--values "$work/values-$layer.json")
  done
  install_helm
  log "Installing $release $version from $repository"
  if [[ -n $crd_chart ]]; then
    # CRDs can be too large for a release, and Helm would not adopt those that an older chart installed.
    # Nor does it upgrade those in a chart's own crds folder.
    local list=(template "$release")
    [[ $crd_chart != "$name" ]] || list=(show crds)
    helm_with_chart "$work" "$repository" "$crd_chart" "${list[@]}" --version "$version" >"$work/crds.yaml"
    force_apply <"$work/crds.yaml" >/dev/null
    kubectl wait --for condition=Established --timeout 60s -f "$work/crds.yaml" >/dev/null
  fi
  helm_with_chart "$work" "$repository" "$name" upgrade --install "$release" "${arguments[@]}" --version "$version" \
    --namespace "$3" --create-namespace --labels "keelson-digest=$4" --reset-values --history-max 5 >/dev/null
  rm -rf "$work"
}

# helm_with_chart FOLDER REPOSITORY CHART ARGUMENT...: Helm prefers a file or folder of the chart's name to the
# repository, so it runs where there is none.
helm_with_chart() {
  local source=("$3" --repo "$2")
  if [[ $2 == oci://* ]]; then source=("$2/$3"); fi
  (cd "$1" && HELM_CACHE_HOME=$1/cache HELM_CONFIG_HOME=$1/config HELM_DATA_HOME=$1/data helm "${@:4}" "${source[@]}")
}

# Skipped if the image has Helm.
install_helm() {
  local architecture url sha256 archive=$RUN_DIR/helm.tar.gz
  if command -v helm >/dev/null; then return; fi
  architecture=$(dpkg --print-architecture)
  url=$(jq -er --arg a "$architecture" '.helm[$a].url' "$ADDONS")
  sha256=$(jq -er --arg a "$architecture" '.helm[$a].sha256' "$ADDONS")
  download "$url" "$sha256" "$archive"
  tar -xzOf "$archive" "linux-$architecture/helm" >/usr/local/bin/.helm
  chmod 755 /usr/local/bin/.helm
  mv -f /usr/local/bin/.helm /usr/local/bin/helm
  rm "$archive"
}
