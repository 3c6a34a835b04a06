# shellcheck shell=bash
# shellcheck disable=SC2016,SC2154 # The dollar signs are jq's, and attempt sets the status.
# Snapshots of etcd main. An index lists the complete ones, newest first, and as "unlisted" all that may need deleting.

# On disk, since /run is memory.
BACKUP_DIR=$STATE_DIR/backup BACKUP_INDEX=$RUN_DIR/backups.json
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

start_backups() {
  AFTER=40 keep 0 'the next snapshot of etcd' back_up_when_due
  AFTER=30 keep 3600 'the cleanup job to be defined' once cleanup-job define_cleanup_job
}

back_up_when_due() {
  local wait interval
  wait=$(seconds_to_backup)
  if ((wait > 0)); then
    sleep "$wait"
    return
  fi
  etcd_is_healthy main "$ADDRESS" || fail "this slot's member has no quorum"
  attempt take_lock backup 120 2>/dev/null
  if ((status != 0)); then
    sleep 10
    return
  fi
  attempt back_up_in_turn 2>"$RUN_DIR/backup-errors"
  local outcome=$status
  rm -rf "$BACKUP_DIR"
  release_lock backup
  ((outcome != 0)) || return 0
  log "The backup failed: $(tail -n 1 "$RUN_DIR/backup-errors")"
  # A snapshot is too heavy to retry at once, and another master may do better meanwhile.
  interval=$(backup_setting intervalSeconds)
  sleep $((interval < 300 ? interval : 300))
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

seconds_to_backup() {
  local last
  read_backup_index
  last=$(jq '.snapshots[0].time // 0' "$BACKUP_INDEX")
  echo $((last + $(backup_setting intervalSeconds) - EPOCHSECONDS))
}

back_up_in_turn() {
  local wait time=$EPOCHSECONDS
  # Another master may have finished one just before the lock was taken.
  wait=$(seconds_to_backup)
  ((wait <= 0)) || return 0
  while sleep 20; do attempt take_lock backup 120; done &>/dev/null &
  # shellcheck disable=SC2064 # It is this job that must end.
  trap "kill $!" EXIT

  delete_unlisted
  take_snapshot
  store_snapshot "$time"
  delete_unlisted
  run_backup_job ship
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

# store_snapshot TIME
store_snapshot() {
  local file=$BACKUP_DIR/volume/snapshot.db name revision parts part entry
  name=$(date --utc --date "@$1" +%Y%m%dT%H%M%SZ)
  # This also checks the database's structure.
  revision=$(snapshot_tool status "$file" --write-out json | jq -e .revision)
  nice gzip --fast <"$file" | split --bytes "$BACKUP_PART_SIZE" --numeric-suffixes --suffix-length 3 - "$BACKUP_DIR/part."
  parts=("$BACKUP_DIR"/part.*)
  entry=$(jq -n --arg name "$name" --argjson time "$1" --argjson revision "$revision" --argjson parts ${#parts[@]} \
    --argjson bytes "$(stat --format %s "$file")" --arg sha256 "$(sha256_of "$file")" --arg by "$GROUP" \
    --arg kubernetesVersion "$(machine .kubernetesVersion)" '$ARGS.named')

  edit_backup_index --argjson new "$entry" '.unlisted += [$new | {name, parts}]'
  for part in "${!parts[@]}"; do store_put "$(snapshot_key "$name" "$part")" "${parts[part]}"; done
  edit_backup_index --argjson new "$entry" --argjson now "$1" --argjson retention "$(backup_setting retentionSeconds)" \
    '.unlisted -= [$new | {name, parts}] | .snapshots |= [$new] + . |'"$BACKUP_RETENTION"
  log "Stored the snapshot $name of etcd main."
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
