# shellcheck shell=bash
# Turns a stock machine into one that kubeadm can use, as host.json describes.

host_setting() { jq -r "$1" "$BOOT_DIR/host.json"; }

write_host_files() {
  local path mode content
  host_setting '.files[] | .path, .mode, .base64 // (.lines | join("\n") | @base64)' |
    while IFS= read -r path && read -r mode && read -r content; do
      # The extra slash gives a file at the root a folder.
      base64 --decode <<<"$content" | write_file "/$path" "$mode"
    done
}

tune_kernel() {
  local module refusals
  for module in $(host_setting '.modules[]'); do
    [[ -d /sys/module/$module ]] || modprobe "$module" || log "Could not load the kernel module $module; going on"
  done
  # One mistyped parameter must not keep a replacement master from coming back.
  refusals=$(sysctl --quiet --load /etc/sysctl.d/99-keelson.conf 2>&1) || log "Going on without some parameters: $refusals"
}

# Pod IPs are not routable outside the cluster, and kubenet has no agent that does source NAT.
masquerade_pods() {
  local ranges
  ranges=$(host_setting '.masquerade // empty | "\(.from) \(.except)"')
  [[ -n $ranges ]] || return 0
  local rule=(POSTROUTING --source "${ranges% *}" ! --destination "${ranges#* }"
    --match addrtype ! --dst-type LOCAL --jump MASQUERADE)
  iptables --wait --table nat --check "${rule[@]}" 2>/dev/null || iptables --wait --table nat --append "${rule[@]}"
}

# Leaves containerd running and the kubelet installed, but not started. It must run at every boot.
prepare_host() {
  local applied=/var/lib/keelson/host-applied.json unit
  optional mount_volumes
  if ! cmp --silent "$BOOT_DIR/host.json" "$applied"; then
    # The files come first, since they may hold a mirror's CA certificate or apt's sources.
    write_host_files
    if [[ $(host_setting .updateTrust) == true ]]; then update-ca-certificates; fi
    install_programs
    tune_kernel
    systemctl enable --quiet --no-reload containerd.service
    systemctl daemon-reload
    for unit in $(host_setting '.restart[]'); do systemctl try-restart "$unit"; done
    # The files must reach the disk before the record of them does, in case the power fails.
    sync --file-system /etc
    write_file "$applied" 600 <"$BOOT_DIR/host.json"
  fi
  optional prepare_gpus
  optional apply_units
  masquerade_pods
  systemctl start containerd.service
}
