#!/usr/bin/env bash
# Runs one lab machine until standard input closes, which is like pulling its plug.
# Usage: machine.sh supervise FOLDER NAME LAYERS
# Its root file system is FOLDER/own, which keeps all changes, over the colon-separated LAYERS. Its first process's ID
# goes to standard output.
set -euo pipefail
shopt -s nullglob
folder=$2 name=$3 layers=$4

# The folder of this process's cgroup, in each hierarchy.
own_cgroups() {
  local controllers path mounted
  while IFS=: read -r _ controllers path; do
    if [[ -n $controllers ]]; then
      mounted=$(findmnt -nfo TARGET -t cgroup -O "$controllers") || continue
    else
      mounted=$(findmnt -nfo TARGET -t cgroup2) || continue
    fi
    echo "$mounted${path%/}"
  done </proc/self/cgroup
}

supervise() {
  local parent setting
  cgroups=()
  trap power_off EXIT
  trap exit INT TERM HUP
  for parent in $(own_cgroups); do
    cgroups+=("$parent/$name")
    mkdir "$parent/$name"
    # Under cgroup v1, a new cpuset has no processors.
    for setting in cpuset.cpus cpuset.mems; do
      [[ ! -e $parent/tasks || ! -e $parent/$setting ]] ||
        cat "$parent/$setting" >"$parent/$name/$setting"
    done
  done

  # The kubelet reads the kernel's log, and takes a pipe with no writer for an error.
  rm -f "$folder"/{kmsg,plugged-in}
  mkfifo "$folder/kmsg"
  exec 8<>"$folder/kmsg"
  (
    for cgroup in "${cgroups[@]}"; do echo "$BASHPID" >"$cgroup/cgroup.procs"; done
    exec unshare --net --mount --pid --uts --ipc --cgroup --fork --kill-child bash "$0" boot "$folder" "$name" "$layers"
  ) >>"$folder/console.log" 2>&1 8>&- &
  launcher=$!
  until init=$(pgrep -P "$launcher" -f "machine.sh boot"); do
    kill -0 "$launcher"
    sleep 0.05
  done
  echo "$init"
  cat >/dev/null
}

power_off() {
  set +e
  [[ -z ${init:-} ]] || kill -KILL "$init" 2>/dev/null
  # runc freezes a container for a moment as it starts. Under cgroup v1, a frozen process outlives even SIGKILL.
  while [[ -n ${init:-} && -e /proc/$init ]]; do
    find "${cgroups[@]}" -name freezer.state -exec sh -c 'echo THAWED | tee "$@"' sh {} + &>/dev/null
    sleep 0.1
  done
  wait
  for _ in {1..50}; do
    find "${cgroups[@]}" -depth -type d -delete 2>/dev/null
    [[ -n $(find "${cgroups[@]}" -maxdepth 0 2>/dev/null) ]] || return 0
    sleep 0.1
  done
  echo "Could not remove the cgroups of $name" >&2
  exit 1
}

mount_disks() {
  local path
  rm -rf "$folder/work"
  mkdir -p "$folder"/{memory,root,log/journal,own,work}
  mount -t tmpfs -o mode=755 memory "$folder/memory"
  # Were it not volatile, each sync on the machine would flush the host's whole disk.
  mount -t overlay -o "lowerdir=$layers,upperdir=$folder/own,workdir=$folder/work,volatile" root "$folder/root"
  cd "$folder/root"
  # containerd's own overlays cannot be written to an overlay.
  for path in containerd kubelet; do
    mkdir -p "var/lib/$path" "$folder/$path"
    mount --bind "$folder/$path" "var/lib/$path"
  done
  mount --bind "$folder/log" var/log
}

mount_devices() {
  local device
  mount -t tmpfs -o mode=755 dev dev
  for device in null zero full random urandom tty; do cp -a "/dev/$device" dev/; done
  mkdir dev/pts
  mount -t devpts -o newinstance,ptmxmode=666,gid=5 devpts dev/pts
  ln -s pts/ptmx dev/ptmx
  touch dev/kmsg dev/console
  mount --bind "$folder/kmsg" dev/kmsg
  mount --bind "$folder/console.log" dev/console
}

# The kernel is the host's, so only the settings of the machine's own network namespace can really be written.
mount_kernel() {
  local setting mounted type options
  mount -t proc proc proc
  mount --bind proc/sys/net proc/sys/net
  mount --rbind proc/sys proc/sys
  mount -o remount,bind,ro proc/sys
  for setting in vm/{overcommit_memory,panic_on_oom,max_map_count} kernel/{panic,panic_on_oops} \
    kernel/keys/root_max{keys,bytes} fs/inotify/max_user_{instances,watches}; do
    cat "proc/sys/$setting" >"$folder/memory/${setting//\//.}"
    mount --bind "$folder/memory/${setting//\//.}" "proc/sys/$setting"
  done
  cat proc/sys/kernel/random/uuid >"$folder/memory/boot_id"
  mount --bind "$folder/memory/boot_id" proc/sys/kernel/random/boot_id

  mount -t sysfs sysfs sys
  mount -o remount,bind,ro sys
  [[ $(stat -fc %T /sys/fs/cgroup) == cgroup2fs ]] || mount -t tmpfs -o mode=755 cgroup sys/fs/cgroup
  findmnt -rno TARGET,FSTYPE,FS-OPTIONS -t cgroup,cgroup2 | grep ^/sys/fs/cgroup >"$folder/memory/hierarchies"
  while read -r mounted type options; do
    mkdir -p ".$mounted"
    mount -t "$type" -o "$options" cgroup ".$mounted"
  done <"$folder/memory/hierarchies"
}

boot() {
  mount_disks
  mount_devices
  mount_kernel
  until [[ -e $folder/plugged-in ]]; do sleep 0.05; done
  mkdir -p .host
  pivot_root . .host
  hash -r
  umount --lazy /.host
  mount --make-rshared /
  # systemd 257 runs on cgroup v1 only when told to.
  exec env -i container=keelson-lab setpriv --bounding-set=-sys_module,-sys_boot,-sys_time,-sys_rawio,-syslog \
    /usr/lib/systemd/systemd SYSTEMD_CGROUP_ENABLE_LEGACY_FORCE=1
}

"$1"
