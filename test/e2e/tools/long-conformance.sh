# shellcheck shell=bash disable=SC2154
# Kubernetes' own end-to-end tests, their runner, and what goes into their images.
# shellcheck disable=SC2016 # mmdebstrap expands these.
debian root --variant=essential --include=bind9-dnsutils,curl,netcat-openbsd,iproute2,iperf,util-linux,mount,procps,nginx \
  --setup-hook='sed -i "p;s/^deb /deb-src /" "$1/etc/apt/sources.list"' \
  --extract-hook='APT_CONFIG=$MMDEBSTRAP_APT_CONFIG apt-get -qq source --download-only busybox'

# Debian patches BusyBox's shell to drop variables with names such as data-1, which the tests expect to see.
need gcc https://gcc.gnu.org
mkdir busybox
tar --extract --file busybox_*.orig.tar.bz2 --directory busybox --strip-components 1
make --silent --directory busybox defconfig >/dev/null
# tc does not compile with recent kernel headers.
sed -i '/^CONFIG_TC=/s/=y/=n/' busybox/.config
make --silent --directory busybox --jobs "$(nproc)" LDFLAGS=--static &>busybox/make.log || { tail busybox/make.log && exit 1; }

cp "$groups/long-conformance/go.mod" .
use_kubernetes
go_build "$stamped" -o . github.com/onsi/ginkgo/v2/ginkgo k8s.io/kubernetes/test/images/{agnhost,nonewprivs} k8s.io/sample-apiserver
CGO_ENABLED=0 go test -c -vet=off -mod=mod -trimpath -gcflags=all=-dwarf=false "$stamped" k8s.io/kubernetes/test/e2e
cp -r --no-preserve=mode "$(go_source k8s.io/kubernetes)/test/images" .
setting KEELSON_LAB_CONFORMANCE "$prefix"
