# shellcheck shell=bash disable=SC2154
# It needs older libraries than Kubernetes has, and does little work, so it is compiled quickly, not well.
go_module metrics-server sigs.k8s.io/metrics-server v0.8.1
go_build -gcflags='all=-N -l -dwarf=false' -o . sigs.k8s.io/metrics-server/cmd/metrics-server
setting KEELSON_LAB_METRICS_SERVER "$PWD/metrics-server"
