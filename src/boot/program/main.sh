# shellcheck shell=bash
# Makes this machine part of its cluster, and then maintains it. Every step may be interrupted and run again.
program=${BASH_SOURCE[0]%/*}
# shellcheck source=src/boot/program/common.sh
source "$program/common.sh"
for part in "$program"/*.sh "$program"/*/*.sh; do
  # shellcheck source=/dev/null
  [[ $part == */main.sh || $part == */common.sh ]] || source "$part"
done

[[ -s $RUN_DIR/identity.json ]] || await "the instance's identity" learn_identity
read_facts
log "Booting $NODE_NAME as a $ROLE of $CLUSTER_NAME, in the group $GROUP."
"boot_$ROLE"

# The maintenance loops never end by themselves. If one does, systemd restarts the program.
wait -n
fail "A maintenance loop stopped."
