# shellcheck shell=bash disable=SC2154
# Cilium's chart, and the files of its images. The agent compiles its eBPF programs on each node.
version=1.20.5 module=github.com/cilium/cilium root=$prefix/root
debian root --variant=essential --include=clang-19,bpftool,iproute2,iptables,ipset,kmod,mount,util-linux
ln -s clang-19 root/usr/bin/clang
conda_install kubernetes-helm=3.19.0

go_module cilium "$module" "v$version"
for program in daemon:cilium-agent cilium-dbg:cilium-dbg cilium-health:cilium-health tools/mount:cilium-mount \
  cilium-health/responder:cilium-health-responder tools/sysctlfix:cilium-sysctlfix plugins/cilium-cni:cilium-cni \
  operator:cilium-operator-generic; do
  go_build -gcflags='all=-N -l -dwarf=false' -ldflags "-s -w -X $module/pkg/version.ciliumVersion=$version" \
    -tags osusergo,ipam_provider_operator -o "$root/usr/bin/${program#*:}" "$module/${program%:*}"
done

source=$(go_source "$module")
mkdir -p "$root"/{opt/cni/bin,cni,var/lib/cilium,home/cilium}
mv "$root/usr/bin/cilium-cni" "$root/opt/cni/bin/"
ln -s cilium-dbg "$root/usr/bin/cilium"
cp -r --no-preserve=mode "$source/bpf" "$root/var/lib/cilium/"
install "$source"/{images/cilium/init-container.sh,plugins/cilium-cni/{install-plugin,cni-uninstall}.sh} "$root/"
"$prefix/conda/bin/helm" package "$source/install/kubernetes/cilium" --destination "$prefix/charts"
setting KEELSON_LAB_CILIUM "$prefix"
