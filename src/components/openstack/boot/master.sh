# shellcheck shell=bash
# What masters ask of OpenStack.

# cloud_attach VOLUME_ID ETCD_CLUSTER: prints the volume's device. The apply attaches it, and the name that Nova reports
# need not be the guest's. A disk's serial number is the ID, which some buses cut to 20 characters.
cloud_attach() {
  local device
  for device in /dev/disk/by-id/{{virtio-,scsi-0QEMU_QEMU_HARDDISK_}{"${1:0:20}","$1"},"wwn-0x${1//-/}"}; do
    [[ ! -b $device ]] || { echo "$device" && return; }
  done
  fail "the volume $1 is not attached to this server: finish the apply"
}

# cloud_machine PROVIDER_ID: prints "gone", "foreign", or "group NAME". A stopped server is not gone.
cloud_machine() (
  [[ $1 =~ ^openstack:///([0-9a-f-]{36})$ ]] || {
    echo foreign
    return
  }
  id=${BASH_REMATCH[1]} reply=$RUN_DIR/nova.$BASHPID
  trap 'rm -f "$reply"' EXIT
  # The machine's own credential is only for the store.
  answer=$(KEELSON_OS_CREDENTIAL_ID=$KEELSON_OS_CONTROLLERS_ID KEELSON_OS_CREDENTIAL_SECRET=$KEELSON_OS_CONTROLLERS_SECRET \
    call_openstack compute "$KEELSON_OS_REGION" "servers/$id" "$reply")
  if [[ $answer == 200* ]]; then
    jq -er '.server | objects | if .status == "DELETED" or .status == "SOFT_DELETED" then "gone"
      elif .metadata.KopsInstanceGroup then "group \(.metadata.KopsInstanceGroup)" else "foreign" end' "$reply"
  elif [[ $answer == 404* && $(jq -r .itemNotFound.message "$reply" 2>/dev/null) == *"$id"* ]]; then
    echo gone
  else
    fail "Nova answered ${answer%% *} for the server $id"
  fi
)
