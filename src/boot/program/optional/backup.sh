# shellcheck shell=bash
# shellcheck disable=SC2016,SC2154 # The dollar signs are jq's, and attempt sets the status.
# Snapshots of etcd main. An index lists the complete ones, newest first, and as "unlisted" all that may need deleting.

# On disk, since /run is memory.
BACKUP_DIR=$STATE_DIR/backup BACKUP_INDEX=$RUN_DIR/backups.json LAST_BACKUP_INDEX=$RUN_DIR/last-backups.json
# Object stores limit the size of one upload.
BACKUP_PART_SIZE=512M

BACKUP_RETENTION='
  def firsts($seconds): group_by(.time / $seconds | floor) | map(min_by(.time));
  def within($seconds): map(select($now - .time < $seconds));
  .snapshots as $all
  | ($all[:3] + ($all | .[:20] + (firsts(3600) | within(86400)) + firsts(86400) | within($retention))) as $kept
  | .unlisted += ($all - $kept | map({name, parts}))
  | .snapshots = ($kept | unique_by(.time) | reverse)'

backup_setting() { machine ".backup.$1"; }

# From its first report on, this master says that it takes backups.
announce_backups() { [[ -e $RUN_DIR/backup-report ]] || write_file "$RUN_DIR/backup-report" <<<'{}'; }

start_backups() {
  AFTER=$(delay_if_new 40) keep 5 'the next snapshot of etcd' back_up_when_due
  AFTER=30 keep 3600 'the cleanup job to be defined' once cleanup-job define_cleanup_job
  keep 60 "the backups' metrics to be served" serve_backup_metrics
}

# keelson backup raises the number of the request. Between requests, the store is asked at most once a minute.
back_up_when_due() {
  local request next=0 seen=0 pause=$RUN_DIR/backup-pause interval
  [[ ! -e $RUN_DIR/backup-next ]] || read -r next seen <"$RUN_DIR/backup-next"
  request=$(read_config_map keelson-backup request 2>/dev/null) || request=$seen
  [[ $request =~ ^[1-9][0-9]{0,14}$ ]] || request=0
  ((EPOCHSECONDS >= next || request > seen)) || return 0
  attempt try_backup "$request" >"$pause" 2>"$RUN_DIR/backup-errors"
  if ((status != 0)); then
    record_backup_failure "$request" "$(tail -n 1 "$RUN_DIR/backup-errors")"
    # A snapshot is too heavy to retry at once, and another master may do better meanwhile.
    interval=$(backup_setting intervalSeconds)
    echo $((interval < 300 ? interval : 300)) >"$pause"
  fi
  echo "$((EPOCHSECONDS + $(<"$pause"))) $request" >"$RUN_DIR/backup-next"
  write_backup_metrics
}

# try_backup REQUEST: prints how many seconds to wait before the next try.
try_backup() {
  local wait errors=$RUN_DIR/backup-lock-errors
  attempt seconds_to_backup "$1" >"$RUN_DIR/backup-wait"
  if ((status != 0)); then
    is_known_fresh "$1" || return 1
    echo 60
    return
  fi
  wait=$(<"$RUN_DIR/backup-wait")
  ((wait <= 0)) || { echo $((wait < 60 ? wait : 60)) && return; }
  etcd_is_healthy main "$ADDRESS" || fail "this slot's member has no quorum"
  attempt take_lock backup 120 2>"$errors"
  if ((status != 0)); then
    [[ $(<"$errors") == *' holds the lock' ]] || fail "$(<"$errors")"
    echo 10
    return
  fi
  attempt back_up_in_turn "$1" >/dev/null
  local outcome=$status
  rm -rf "$BACKUP_DIR"
  release_lock backup
  echo 0
  return "$outcome"
}

# is_known_fresh REQUEST: whether no snapshot was due, by the index as it was last read. Then a store that does not answer
# has failed no backup.
is_known_fresh() {
  [[ -e $LAST_BACKUP_INDEX ]] && (($(seconds_by_index "$1" "$LAST_BACKUP_INDEX") > 0))
}

# record_backup_failure REQUEST REASON: it goes into this master's report, since the store may be what failed.
record_backup_failure() {
  local reason=${2:-no reason was given}
  log "The backup failed: $reason"
  jq -cn --argjson time "$EPOCHSECONDS" --argjson request "$1" --arg reason "${reason:0:600}" '{failure: $ARGS.named}' |
    write_file "$RUN_DIR/backup-report"
}

read_backup_index() {
  store_find "$(store_key state backups.json)" "$BACKUP_INDEX"
  [[ ! -e $BACKUP_INDEX ]] || return 0
  echo '{"format": 1, "snapshots": [], "unlisted": []}' >"$BACKUP_INDEX"
  echo absent >"$BACKUP_INDEX.version"
}

# edit_backup_index JQ_ARGUMENTS...: fails if another master has written it since this one read it.
edit_backup_index() {
  jq "$@" "$BACKUP_INDEX" >"$BACKUP_INDEX.new"
  store_put "$(store_key state backups.json)" "$BACKUP_INDEX.new" "$(<"$BACKUP_INDEX.version")"
  read_backup_index
  cmp -s "$BACKUP_INDEX" "$BACKUP_INDEX.new" || fail 'another master changed the list of snapshots'
}

# seconds_to_backup REQUEST
seconds_to_backup() {
  read_backup_index
  cp "$BACKUP_INDEX" "$LAST_BACKUP_INDEX"
  seconds_by_index "$1" "$BACKUP_INDEX"
}

# seconds_by_index REQUEST INDEX_FILE
seconds_by_index() {
  jq --argjson request "$1" --argjson interval "$(backup_setting intervalSeconds)" --argjson time "$EPOCHSECONDS" \
    '.snapshots[0] | if $request > (.request // 0) then 0 else (.time // 0) + $interval - $time end' "$2"
}

# back_up_in_turn REQUEST
back_up_in_turn() {
  local wait time=$EPOCHSECONDS entry copied
  # Another master may have finished one just before the lock was taken.
  wait=$(seconds_to_backup "$1")
  ((wait <= 0)) || return 0
  while sleep 20; do attempt take_lock backup 120; done &>/dev/null 3>&- &
  # shellcheck disable=SC2064 # It is this job that must end.
  trap "kill $!" EXIT

  delete_unlisted
  take_snapshot
  entry=$(pack_snapshot "$time" "$1")
  store_snapshot "$entry"
  cp "$BACKUP_INDEX" "$LAST_BACKUP_INDEX"
  log "Stored the snapshot $(jq -r .name <<<"$entry") of etcd main."
  # Neither way of getting it out of the store waits for the other to be mended.
  attempt copy_snapshot "$entry"
  copied=$status
  run_backup_job ship
  ((copied == 0)) || return 1
  edit_backup_index '.snapshots[0].isFinished = true'
}

take_snapshot() {
  local size free file=$BACKUP_DIR/volume/snapshot.db
  rm -rf "$BACKUP_DIR"
  mkdir -p "$BACKUP_DIR/volume"
  size=$(call_etcd main "$ADDRESS" v3/maintenance/status '{}' | jq -r .dbSize)
  free=$(df --output=avail --block-size=1 "$BACKUP_DIR" | tail -n 1)
  ((free > 3 * size)) || fail "the root volume needs $((3 * size >> 20)) MiB free: raise this master's rootVolumeSize"
  install_etcd_tools
  if [[ $(backup_setting jobs.snapshot) != null ]]; then
    run_backup_job snapshot
  else
    etcd_tool etcdctl --endpoints "https://127.0.0.1:$(etcd_port main client)" --cacert "$PKI/etcd/ca.crt" \
      --cert "$PKI/etcd/healthcheck-client.crt" --key "$PKI/etcd/healthcheck-client.key" snapshot save "$file" >/dev/null
  fi
  check_snapshot "$file"
  # The backup container may run as any user. On the machine, a folder above keeps the others out.
  chmod 644 "$file"
}

# pack_snapshot TIME REQUEST: leaves its parts, and prints its entry for the index.
pack_snapshot() {
  local file=$BACKUP_DIR/volume/snapshot.db revision parts request
  # This also checks the database's structure.
  revision=$(snapshot_tool status "$file" --write-out json | jq -e .revision)
  nice gzip --fast <"$file" | split --bytes "$BACKUP_PART_SIZE" --numeric-suffixes --suffix-length 3 - "$BACKUP_DIR/part."
  parts=("$BACKUP_DIR"/part.*)
  request=$(jq --argjson request "$2" '[.snapshots[0].request, $request] | max' "$BACKUP_INDEX")
  jq -n --arg name "$(date --utc --date "@$1" +%Y%m%dT%H%M%SZ)" --argjson time "$1" --argjson revision "$revision" \
    --argjson parts ${#parts[@]} --argjson bytes "$(stat --format %s "$file")" --arg sha256 "$(sha256_of "$file")" \
    --arg by "$GROUP" --arg kubernetesVersion "$(machine .kubernetesVersion)" --argjson request "$request" '$ARGS.named'
}

# store_snapshot ENTRY
store_snapshot() {
  local name parts=("$BACKUP_DIR"/part.[0-9][0-9][0-9]) part
  name=$(jq -r .name <<<"$1")
  edit_backup_index --argjson new "$1" '.unlisted += [$new | {name, parts}]'
  for part in "${!parts[@]}"; do store_put "$(snapshot_key "$name" "$part")" "${parts[part]}"; done
  edit_backup_index --argjson new "$1" --argjson retention "$(backup_setting retentionSeconds)" \
    '$new.time as $now | .unlisted -= [$new | {name, parts}] | .snapshots |= [$new] + . |'"$BACKUP_RETENTION"
  delete_unlisted
}

# A store that refuses deletions must not stop the backups.
delete_unlisted() {
  [[ $(jq '.unlisted | length' "$BACKUP_INDEX") != 0 ]] || return 0
  attempt delete_unlisted_parts 2>&3
  ((status != 0)) || edit_backup_index '.unlisted = []'
}

delete_unlisted_parts() {
  local name part
  jq -r '.unlisted[] | "\(.name) \(range(.parts))"' "$BACKUP_INDEX" | while read -r name part; do
    store_delete "$(snapshot_key "$name" "$part")" "$BACKUP_DIR.reply"
  done
}
