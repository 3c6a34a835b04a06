# shellcheck shell=bash
# A group's extra volumes on EC2.

# cloud_volume DEVICE: prints the block device that a mapping of that name became. Nitro instances number their volumes
# in any order, but give the name in the vendor's part of each controller's identity.
cloud_volume() {
  local wanted=${1#/dev/} device name
  wanted=${wanted/#sd/xvd}
  for device in /dev/nvme*n1; do
    command -v nvme >/dev/null || apt_install nvme-cli >&2
    name=$(nvme id-ctrl --raw-binary "$device" | tail -c +3073 | head -c 32 | tr -d '\0 ')
    name=${name#/dev/}
    [[ ${name/#sd/xvd} != "$wanted" ]] || { echo "$device" && return; }
  done
  for device in "/dev/$wanted" "$1"; do [[ ! -b $device ]] || { echo "$device" && return; }; done
  fail "no volume is attached as $1"
}
