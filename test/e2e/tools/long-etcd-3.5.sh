# shellcheck shell=bash disable=SC2154
# What the lab's etcd is upgraded from. Debian's 3.5.16 is older than etcd 3.6 can take over from.
cp "$groups/long-etcd-3.5/go.mod" .
for program in server:etcd etcdctl:etcdctl; do
  go_build -o "etcd/${program#*:}" "go.etcd.io/etcd/${program%:*}/v3"
done
setting KEELSON_LAB_ETCD_3_5 "$prefix/etcd"
