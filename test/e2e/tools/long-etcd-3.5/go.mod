module keelson/e2e/etcd

go 1.25

// The release that kubeadm 1.33.4 runs.
require (
	go.etcd.io/etcd/etcdctl/v3 v3.5.21
	go.etcd.io/etcd/server/v3 v3.5.21
)
