# shellcheck shell=bash
# Stand-ins for the programs that only masters run.

# A device is a file that lists its signatures.
wipefs() { called wipefs "$@" && cat "$ROOT${*: -1}"; }
mkfs.ext4() { called mkfs.ext4 "$@" && echo ext4 >"$ROOT${*: -1}"; }
mount() { called mount "$@" && touch "${*: -1}/.mounted"; }
mountpoint() { [[ -e ${*: -1}/.mounted ]]; }

# A static pod's manifest is the configuration that it was made from.
kubeadm() {
  called kubeadm "$@" || return
  local config=${*: -1} folder
  case $* in
    'init phase etcd local'*) cp "$config" "$KUBEADM_INIT_DRYRUN_DIR/etcd.yaml" ;;
    'init phase kubeconfig '*) : >"$ROOT/etc/kubernetes/super-admin.conf" ;;
    'init phase certs '*ca' '*)
      folder=${config%/*}
      mkdir -p "$folder/etcd"
      echo "own $4" | tee "$folder/${4/etcd-/etcd/}".{crt,key} >/dev/null
      ;;
  esac
}
