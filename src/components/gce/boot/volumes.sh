# shellcheck shell=bash
# A group's extra disks on Compute Engine.

# cloud_volume DEVICE: prints the block device of the disk that was attached under that name, or else DEVICE itself.
cloud_volume() {
  local device
  for device in "/dev/disk/by-id/google-${1#/dev/}" "$1"; do [[ ! -b $device ]] || { echo "$device" && return; }; done
  fail "no disk is attached as $1"
}
