module keelson/e2e/defaults

go 1.26.0

// The catalogue's releases, and those that its kubeadm runs. In one module, their libraries are compiled once.
require (
	github.com/coredns/coredns v1.14.2
	go.etcd.io/etcd/etcdctl/v3 v3.6.8
	go.etcd.io/etcd/etcdutl/v3 v3.6.8
	go.etcd.io/etcd/server/v3 v3.6.8
	k8s.io/cloud-provider-aws v1.36.1
	k8s.io/kubernetes v1.36.3
)
