# shellcheck shell=bash disable=SC2154
# The programs of a cluster that is created with no options.
cp -r "$groups/long-defaults/." .
use_kubernetes
go_build "$stamped" -o kubernetes/ k8s.io/kubernetes/cmd/{kube-{apiserver,controller-manager,scheduler,proxy},kubelet,kubeadm,kubectl}
go_build "$stamped" -o addons/ ./coredns k8s.io/cloud-provider-aws/cmd/{aws-cloud-controller-manager,ecr-credential-provider}
for program in server:etcd etcdctl:etcdctl etcdutl:etcdutl; do
  go_build -o "etcd/${program#*:}" "go.etcd.io/etcd/${program%:*}/v3"
done
setting KEELSON_LAB_DEFAULTS "$prefix"
