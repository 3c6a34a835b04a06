# shellcheck shell=bash disable=SC2154
# The lab machines' root file system. Debian 13 is the nearest thing to Ubuntu 24.04 that Debian's mirrors hold.
if ((EUID != 0)); then
  echo "Not root, so the boot lab is not installed and its tests will be skipped."
  return
fi

packages=(
  systemd systemd-sysv dbus cloud-init ca-certificates curl jq openssl e2fsprogs util-linux mount kmod procps
  iproute2 iptables nftables conntrack openssh-server busybox-static
)
# A cloud's image has no container runtime, so Debian's is kept apart.
# shellcheck disable=SC2016 # mmdebstrap expands it.
debian root --variant=apt --include="${packages[*]}" \
  --customize-hook='cd "$1/opt" && APT_CONFIG=$MMDEBSTRAP_APT_CONFIG apt-get -qq download containerd runc containernetworking-plugins'
for package in root/opt/*.deb; do dpkg-deb --extract "$package" runtime && rm "$package"; done
mkdir -p runtime/opt/cni
mv runtime/usr/lib/cni runtime/opt/cni/bin
setting KEELSON_LAB_SYSTEM "$prefix/root"
setting KEELSON_LAB_DEBIAN_RUNTIME "$prefix/runtime"
