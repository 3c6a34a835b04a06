# shellcheck shell=bash
# Starts the manifest's hooks at each boot, and stops the units that it disables.

apply_units() {
  local unit
  [[ ! -e $RUN_DIR/units-applied ]] || return 0
  for unit in $(host_setting '.units.disable[]'); do systemctl disable --now --quiet "$unit" || log "Could not stop $unit; going on"; done
  for unit in $(host_setting '.units.start[]'); do
    # systemd orders only jobs that are queued together. A job that waits stays queued when the kubelet's is added.
    systemctl start --no-block "$unit" || log "Could not start $unit; going on"
  done
  : >"$RUN_DIR/units-applied"
}
