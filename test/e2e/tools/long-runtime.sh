# shellcheck shell=bash disable=SC2154
# The catalogue's containerd, runc and CNI plug-ins, in the folders that an instance keeps them in.
root=$prefix/root

go_module containerd github.com/containerd/containerd/v2 v2.3.4
go_build -tags no_btrfs,no_zfs,no_devmapper -o "$root/usr/local/bin/" \
  github.com/containerd/containerd/v2/cmd/{containerd,containerd-shim-runc-v2,ctr}

go_module cni github.com/containernetworking/plugins v1.9.1
go_build -o "$root/opt/cni/bin/" github.com/containernetworking/plugins/plugins/{main/{bridge,loopback,ptp},ipam/host-local,meta/portmap}

# runc has parts in C.
need gcc https://gcc.gnu.org
conda_install libseccomp=2.6.0 pkg-config
go_module runc github.com/opencontainers/runc v1.4.3
PKG_CONFIG=$prefix/conda/bin/pkg-config CGO_ENABLED=1 go build -mod=mod -trimpath -tags seccomp -ldflags '-s -w' \
  -o "$root/usr/local/sbin/" github.com/opencontainers/runc
setting KEELSON_LAB_RUNTIME "$root"
