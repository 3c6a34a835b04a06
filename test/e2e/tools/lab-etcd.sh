# shellcheck shell=bash disable=SC2154
# Neither Debian nor conda-forge has etcd 3.6.
cp "$groups/lab-etcd/go.mod" .
for program in server:etcd etcdctl:etcdctl etcdutl:etcdutl; do
  go_build -o "etcd/${program#*:}" "go.etcd.io/etcd/${program%:*}/v3"
done
setting KEELSON_LAB_ETCD "$prefix/etcd"
