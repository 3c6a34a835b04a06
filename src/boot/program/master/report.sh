# shellcheck shell=bash
# shellcheck disable=SC2016 # The dollar signs are jq's.
# What this master tells keelson status and rolling-update, which cannot reach etcd's ports.

# A new cluster has nothing to tell until it is up. In a running one, a rolling update is waiting for the report.
start_reporting() { AFTER=$(delay_if_new 50) keep 8 "this master's report to be published" publish_report; }

# It goes into a Lease. The store keeps every version, so it is used only while this master's API server is down.
publish_report() {
  local file=$RUN_DIR/report.json
  make_report >"$file"
  attempt put_report_lease "$file" &>/dev/null
  # shellcheck disable=SC2154 # attempt sets it.
  ((status == 0)) || store_put "$(store_key state "reports/$GROUP.json")" "$file"
}

put_report_lease() {
  jq '{apiVersion: "coordination.k8s.io/v1", kind: "Lease", metadata: {name: "keelson-report-\(.group)",
    labels: {"keelson/report": "master"}, annotations: {"keelson/report": tojson}}}' "$1" |
    apply_object "apis/coordination.k8s.io/v1/namespaces/kube-system/leases/keelson-report-$GROUP" --max-time 8
}

# Its time is taken before the checks, so a report that is newer than an event reflects that event. A learner refuses
# to list members.
make_report() {
  local time=$EPOCHSECONDS cluster url requests=() answers=() file warnings='' generation=0 encryption='' backup=null has_published=true
  [[ ! -e $STATE_DIR/keys-generation ]] || generation=$(<"$STATE_DIR/keys-generation")
  [[ ! -e $STATE_DIR/encrypting ]] || encryption=$(<"$STATE_DIR/encrypting")
  [[ ! -e $BOOT_DIR/discovery.json || -e $RUN_DIR/keys-published ]] || has_published=false
  [[ ! -e $RUN_DIR/backup-report ]] || backup=$(<"$RUN_DIR/backup-report")
  for file in "$RUN_DIR"/warning-*; do warnings+=$(<"$file")$'\n'; done
  note_certificates
  ask_for_report api "https://$ADDRESS:$API_PORT/readyz" "${READY_CHECK[@]}"
  for cluster in $ETCD_CLUSTERS; do
    url=https://$ADDRESS:${ETCD_PORTS[$cluster.client]}
    ask_for_report "$cluster-status" "$url/v3/maintenance/status" "${ETCD_CLIENT[@]}" --data '{}'
    ask_for_report "$cluster-members" "$url/v3/cluster/member/list" "${ETCD_CLIENT[@]}" --data '{}'
    ask_for_report "$cluster-health" "$url/$ETCD_HEALTH" "${ETCD_CLIENT[@]}"
  done
  curl --parallel --parallel-immediate --no-progress-meter "${requests[@]:1}" || true
  jq -cn --arg group "$GROUP" --arg providerId "$PROVIDER_ID" --argjson time "$time" --arg clusters "$ETCD_CLUSTERS" \
    --rawfile certificates "$RUN_DIR/report-certificates" --arg warnings "$warnings" --argjson generation "$generation" \
    --arg encryption "$encryption" --argjson isPublished "$has_published" --argjson backup "$backup" "${answers[@]}" '
    def answer($name): try ($ARGS.named[$name] | fromjson) catch null;
    def member: . as $cluster | answer("\($cluster)-status") | if . then {
      hasQuorum: ($ARGS.named["\($cluster)-health"] != ""), isLearner: (.isLearner // false),
      isLeader: (.leader == .header.member_id), version, errors: (.errors // []),
      members: [answer("\($cluster)-members").members[]? | {name: (.name // .peerURLs[0]), isLearner: (.isLearner // false)}]
    } else null end;
    {format: 1, group: $group, providerId: $providerId, time: $time, isApiReady: ($api != ""),
      certificates: [$certificates | split("\n")[] | select(. != "") | split(" ") | {name: .[0], expires: (.[1] | tonumber)}],
      keys: {generation: $generation, encryption: $encryption, isPublished: $isPublished}, backup: $backup,
      warnings: ($warnings | split("\n")[:-1]), etcd: ($clusters | split(" ") | map({(.): member}) | add)}'
}

# ask_for_report NAME URL CURL_ARGUMENTS...: adds to the caller's one curl. A failure leaves the answer empty.
ask_for_report() {
  local file=$RUN_DIR/report-$1
  : >"$file"
  requests+=(--next --silent --fail "${@:3}" --output "$file" "$2")
  answers+=(--rawfile "$1" "$file")
}

# Lists when each certificate expires. The dates are read again only when one has changed.
note_certificates() {
  local list=$RUN_DIR/report-certificates files=("$PKI"/*.crt "$PKI"/etcd/*.crt) file is_current=true expires
  for file in "${files[@]}"; do [[ $file -ot $list ]] || is_current=false; done
  [[ $is_current == false || ! -e $list ]] || return 0
  for file in "${files[@]}"; do
    expires=$(openssl x509 -noout -enddate -in "$file")
    printf '%s %s\n' "${file#"$PKI"/}" "$(date +%s --date "${expires#*=}")"
  done >"$list.new"
  mv "$list.new" "$list"
}
