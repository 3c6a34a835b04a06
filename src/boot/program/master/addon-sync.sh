# shellcheck shell=bash
# shellcheck disable=SC2016,SC2154 # The dollar signs are jq's, and attempt sets the status.
# Keeps the cluster's add-ons as the store describes them. Every master looks, and the first to find work does it.

ADDONS=$RUN_DIR/addons/addons.json ADDON_STATE=$RUN_DIR/addon-state.json

sync_addons() {
  local work outcome
  work=$(addon_work)
  [[ -n $work ]] || return 0
  attempt take_lock addons 300 2>/dev/null
  # Its holder is doing the same work.
  ((status == 0)) || return 0
  attempt addon_pass
  outcome=$status
  release_lock addons
  return "$outcome"
}

# Prints "wait", "apply", "retry", "enforce" or nothing, then the digest of what is wanted. The digest covers the
# cluster's settings, since kubeadm rewrites its own add-ons with those.
addon_work() {
  local settings stored state
  settings=$(read_config_map keelson settings)
  [[ -n $settings ]] || fail "the cluster's settings are not in place yet"
  fetch_addons
  stored=$(stored_version)
  state=$(read_config_map keelson-addons state)
  echo "${state:-"{}"}" >"$ADDON_STATE"
  jq -r --slurpfile wanted "$ADDONS" --arg digest "$(<"$ADDONS.sha256")-$settings" --arg stored "$stored" \
    --argjson time "$EPOCHSECONDS" '
    def minor: split(".")[:2];
    $wanted[0] as $wanted
    | if ($wanted.kubernetesVersion | minor) != ($stored | minor) then
        select(.waitingFor != $wanted.kubernetesVersion) | "wait"
      elif .digest != $digest or .waitingFor then "apply"
      elif .retryAt and .retryAt <= $time then "retry"
      elif $wanted.enforceSeconds and .enforced + $wanted.enforceSeconds <= $time then "enforce"
      else empty end
    | "\(.) \($digest)"' "$ADDON_STATE"
}

# A copied manifest that keeps its configBase overwrites these, so they say whose they are.
fetch_addons() {
  local bundle=$RUN_DIR/addons.txt draft=$RUN_DIR/addons-draft format owner own
  store_get config/masters/addons.txt "$bundle"
  if cmp --silent "$bundle" "$ADDONS.txt"; then return; fi
  unpack "$bundle" "$draft"
  read -r format owner < <(jq -r '"\(.format) \(.cluster) \(.deployment)"' "$draft/addons/addons.json")
  own="$CLUSTER_NAME $(deployment_id)"
  [[ $format == 1 ]] || fail 'another version of Keelson wrote them: replace this master with keelson rolling-update'
  [[ $owner == "$own" ]] || fail "the store's are another cluster's ($owner), not this one's ($own): check configBase"
  write_file "$ADDONS" <"$draft/addons/addons.json"
  sha256_of "$bundle" >"$ADDONS.sha256"
  mv "$bundle" "$ADDONS.txt"
}

addon_pass() {
  local work digest names name removed failed
  # The master that had the lock before may have done this work, or newer.
  work=$(addon_work)
  read -r work digest <<<"$work"
  [[ -n $work ]] || return 0
  if [[ $work == wait ]]; then
    update_addon_state '.waitingFor = $wanted[0].kubernetesVersion'
    return
  fi

  names=$(jq -r --slurpfile state "$ADDON_STATE" --arg work "$work" '
    [$state[0].addons[]? | select(.error) | .name] as $failed
    | .installed[], .custom[]
    | select($work == "apply" or ($work == "enforce" and .applied == "always") or (.name | IN($failed[])))
    | .name' "$ADDONS")
  for name in $names; do run_addon_step apply "$name"; done
  # Last, so that a successor has taken over what it shares with them.
  removed=$(removed_addons)
  for name in $removed; do run_addon_step remove "$name"; done

  # Early failures are usual, while an add-on waits for another. Later ones are tried ever less often.
  update_addon_state '
    .addons |= map(select(.name | IN($wanted[0] | .installed[], .custom[] | .name) or IN($removed | splits("\n"))))
    | .failures = (if any(.addons[]; .error) then (if $work == "apply" then 1 else .failures + 1 end) else 0 end)
    | .retryAt = (if .failures == 0 then null elif .failures <= 10 then $time
        else $time + ([5 * pow(2; .failures - 10), 300] | min) end)
    | .enforced = (if $work == "retry" then .enforced else $time end)
    | .digest = $digest | .waitingFor = null' --arg digest "$digest" --arg work "$work" --arg removed "$removed"
  failed=$(jq -r '[.addons[] | select(.error) | .name] | join(" ")' "$ADDON_STATE")
  [[ -z $failed ]] || fail "could not apply $failed"
  [[ $work == enforce ]] || log 'Applied the add-ons.'
}

# run_addon_step apply|remove NAME: records the outcome, so that one failure holds up no other add-on.
run_addon_step() {
  local errors=$RUN_DIR/addon-errors error=''
  take_lock addons 300
  attempt "$1_addon" "$2" </dev/null 2>"$errors"
  if ((status != 0)); then
    error=$(tail -n 5 "$errors")
    error=${error:-"it failed with status $status"}
    log "Could not $1 the add-on $2: $error"
  fi
  update_addon_state '.addons |= map(select(.name != $name)) + [select($step == "apply" or $error != "") | {
    name: $name, step: $step, time: $time, error: (if $error == "" then null else $error[:600] end),
    version: ([$wanted[0] | .installed[], .custom[] | select(.name == $name) | .version // .chart.version][0])}]' \
    --arg step "$1" --arg name "$2" --arg error "$error"
}

# update_addon_state FILTER JQ_ARGUMENTS...: keelson status reads it too.
update_addon_state() {
  jq -c --slurpfile wanted "$ADDONS" --argjson time "$EPOCHSECONDS" "${@:2}" ".format = 1 | .addons //= [] | $1" \
    "$ADDON_STATE" >"$ADDON_STATE.new"
  mv "$ADDON_STATE.new" "$ADDON_STATE"
  jq '{apiVersion: "v1", kind: "ConfigMap", metadata: {name: "keelson-addons"}, data: {state: tojson}}' "$ADDON_STATE" |
    apply_object api/v1/namespaces/kube-system/configmaps/keelson-addons
}
