# shellcheck shell=bash
# shellcheck disable=SC2016,SC2154 # The dollar signs are jq's, and attempt sets the status.
# The second bucket. It is laid out like the store, so a cluster that is built afresh overwrites nothing in it.

# copy_snapshot ENTRY
copy_snapshot() {
  local place keys=$RUN_DIR/copied-keys.json errors=$RUN_DIR/copy-errors
  place=$(machine -c '.backup.copy // empty')
  [[ -n $place ]] || return 0
  # Read after the snapshot was taken, this has every key that it needs.
  store_find "$(store_key secrets encryption.json)" "$keys"
  BACKUP_INDEX=$RUN_DIR/copies.json attempt in_store "$place" store_copy "$1" "$keys" 2>"$errors"
  discard "$keys"
  ((status == 0)) || fail "it was stored, but not copied to $(jq -r .bucket <<<"$place"): $(tail -n 1 "$errors")"
}

# store_copy ENTRY KEYS_FILE
store_copy() {
  list_deployment
  [[ ! -e $2 ]] || store_put "$(store_key secrets encryption.json)" "$2"
  read_backup_index
  store_snapshot "$1"
}

# Whoever has lost everything no longer knows the deployment's ID.
list_deployment() {
  local key=state/deployments.json file=$RUN_DIR/deployments.json own
  own=$(deployment -c '{id, cluster, region}')
  for _ in 1 2 3; do
    store_find "$key" "$file"
    if [[ ! -e $file ]]; then
      echo '{"format": 1, "deployments": []}' >"$file"
      echo absent >"$file.version"
    fi
    jq --argjson own "$own" 'select(all(.deployments[]; .id != $own.id)) | .deployments += [$own]' "$file" >"$file.new"
    [[ -s $file.new ]] || return 0
    store_put "$key" "$file.new" "$(<"$file.version")"
  done
  fail "another cluster keeps changing $key"
}
