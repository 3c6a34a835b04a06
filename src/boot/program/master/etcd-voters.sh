# shellcheck shell=bash
# etcd 3.6 can save a Raft snapshot while it replays its log, and so pairs the voters of then with the members of now.
# When it next starts from that snapshot, it skips the changes in between: it counts votes wrongly, and serves no reads
# under a leader that joined since. Without the snapshot it replays from the one before, which loses no data.

# unsound_snapshot CLUSTER: prints that snapshot's index, if the running member is in this state.
unsound_snapshot() {
  local file log='' members voters
  for file in /var/log/pods/kube-system_"$(etcd_pod "$1")-$NODE_NAME"_*/etcd/*.log; do
    [[ $log -nt $file ]] || log=$file
  done
  [[ -n $log ]] && grep --quiet -F 'Validation on configuration change failed' "$log" || return 0
  # Only the log tells Raft's voters. The member answers once it has replayed all.
  members=$(call_etcd "$1" "$ADDRESS" v3/cluster/member/list '{}' | jq -r '.members[] | select(.isLearner | not).ID' | sort)
  voters=$(sed -n 's/.*switched to configuration voters=(\([0-9 ]*\)).*/\1/p' "$log" | tail -n 1 | tr ' ' '\n' | sort)
  [[ $voters == "$members" ]] || sed -n 's/.*"recovered v2 store from snapshot","snapshot-index":\([0-9]*\).*/\1/p' "$log"
}

# Fails if it had to stop the member, which the next round then resumes.
require_sound_voters() {
  local index file
  index=$(unsound_snapshot "$1")
  [[ -n $index ]] || return 0
  stop_member "$1"
  # Later snapshots have the same voters. etcd gives this suffix to those that it cannot read.
  for file in "/mnt/etcd-$1"/data/member/snap/*.snap; do
    if [[ $file =~ -([0-9a-f]{16})\.snap$ ]] && ((16#${BASH_REMATCH[1]} >= index)); then mv "$file" "$file.broken"; fi
  done
  fail "this slot's member started with outdated voters, so it is replaying its log without the snapshot at index $index"
}

# The kubelet also restarts a member, when it has crashed.
watch_voters() {
  local index
  index=$(unsound_snapshot "$1")
  [[ -z $index ]] || systemctl restart --no-block keelson
}
