# shellcheck shell=bash disable=SC2154
# Kubernetes' own end-to-end tests, their runner, and what goes into their images.
debian root --variant=essential --include=bind9-dnsutils,curl,netcat-openbsd,iproute2,iperf,util-linux,mount,procps,nginx
cp "$groups/long-conformance/go.mod" .
use_kubernetes
go_build "$stamped" -o . github.com/onsi/ginkgo/v2/ginkgo k8s.io/kubernetes/test/images/{agnhost,nonewprivs} k8s.io/sample-apiserver
CGO_ENABLED=0 go test -c -vet=off -mod=mod -trimpath -gcflags=all=-dwarf=false "$stamped" k8s.io/kubernetes/test/e2e
cp -r --no-preserve=mode "$(go_source k8s.io/kubernetes)/test/images" .
setting KEELSON_LAB_CONFORMANCE "$prefix"
