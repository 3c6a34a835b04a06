# shellcheck shell=bash disable=SC2154
# What a cluster is upgraded from to reach the default. It runs only briefly, so it is compiled quickly, not well.
go_module kubernetes k8s.io/kubernetes v1.35.0
use_kubernetes
go_build -gcflags='all=-N -l -dwarf=false' "$stamped" -o . \
  k8s.io/kubernetes/cmd/{kube-{apiserver,controller-manager,scheduler,proxy},kubelet,kubeadm,kubectl}
setting KEELSON_LAB_KUBERNETES_1_35 "$PWD"
