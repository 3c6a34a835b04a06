# shellcheck shell=bash
# shellcheck disable=SC2016 # The dollar signs are jq's.
# The slot's etcd volumes.

mount_etcd_volume() { await "the volume of etcd $1" try_mount "$1"; }

try_mount() {
  local folder=/mnt/etcd-$1 volume device signatures
  if mountpoint --quiet "$folder"; then return; fi
  refresh_old_deployment
  volume=$(deployment --arg slot "$GROUP" --arg etcd "$1" '.slots[] | select(.name == $slot) | .volumes[$etcd]')
  [[ -n $volume ]] || fail "the deployment has no slot named $GROUP"
  device=$(cloud_attach "$volume" "$1")

  # Unlike blkid, wipefs tells a disk that it cannot read from one with nothing on it.
  signatures=$(wipefs --no-act --noheadings --output TYPE "$device")
  if [[ -z $signatures ]]; then
    log "Formatting the blank volume $volume."
    mkfs.ext4 -q -L "etcd-$1" "$device"
  elif [[ $signatures != ext4 ]]; then
    fail "$volume holds ${signatures//$'\n'/ and }, not ext4, and is left alone"
  fi
  # A manifest from before a restart was written for what the volume held then.
  discard "$(etcd_manifest "$1")" "$STATE_DIR/joining-$1"
  mkdir -p "$folder"
  mount -t ext4 -o noatime "$device" "$folder"
  # The volume may have been given a larger size since it was formatted.
  resize2fs "$device" &>/dev/null || log "Could not grow the file system of $volume; going on."
}
