# shellcheck shell=bash
# A cloud in the folder $ROOT/cloud.

cloud_identity() { echo '{"name": "machine-a", "address": "10.0.0.1", "providerId": "fake://a"}'; }
cloud_shield() { called cloud_shield; }
cloud_attach() { called cloud_attach "$@" && echo "/dev/$1"; }
cloud_machine() { cat "$ROOT/cloud/${1##*/}"; }
cloud_secret() { cat "$ROOT/cloud/secret"; }
cloud_volume() { echo "$1"; }
cloud_enter_service() { called cloud_enter_service; }
