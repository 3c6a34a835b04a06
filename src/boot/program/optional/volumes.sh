# shellcheck shell=bash
# Formats and mounts the group's volumeMounts. This comes before all else at every boot, since a mount may hold the
# folder of containerd or the kubelet.

mount_volumes() {
  local mounts mount
  mounts=$(host_setting '.mounts[] | tojson')
  while IFS= read -r mount; do mount_volume "$mount" </dev/null; done <<<"$mounts"
}

# mount_volume JSON
mount_volume() {
  local path filesystem device signatures options
  path=$(jq -r .path <<<"$1")
  if mountpoint --quiet "$path"; then return; fi
  filesystem=$(jq -r .filesystem <<<"$1")
  device=$(cloud_volume "$(jq -r .device <<<"$1")")
  signatures=$(wipefs --no-act --noheadings --output TYPE "$device")
  if [[ -z $signatures ]]; then
    log "Formatting the blank volume $device for $path."
    [[ $filesystem != xfs ]] || install_packages xfsprogs
    mapfile -t options < <(jq -r '.formatOptions[]' <<<"$1")
    "mkfs.$filesystem" "${options[@]}" "$device" >/dev/null
  elif [[ $signatures != "$filesystem" ]]; then
    fail "$device holds ${signatures//$'\n'/ and }, not $filesystem, and is left alone"
  fi
  mkdir -p "$path"
  mount -t "$filesystem" -o "$(jq -r '["defaults"] + .mountOptions | join(",")' <<<"$1")" "$device" "$path"
}
