# shellcheck shell=bash
# What masters ask of DigitalOcean.

# cloud_attach VOLUME_NAME ETCD_CLUSTER: prints the volume's device. The apply attaches it.
cloud_attach() {
  local device=/dev/disk/by-id/scsi-0DO_Volume_$1
  [[ -b $device ]] || fail "the volume $1 is not attached to this droplet: finish the apply"
  echo "$device"
}

# cloud_machine PROVIDER_ID: prints "gone", "foreign", or "group NAME". A droplet that is off is not gone.
cloud_machine() (
  [[ $1 =~ ^digitalocean://([0-9]+)$ ]] || {
    echo foreign
    return
  }
  id=${BASH_REMATCH[1]} reply=$RUN_DIR/droplet.$BASHPID api=${DIGITALOCEAN_API_URL:-https://api.digitalocean.com}
  trap 'rm -f "$reply"' EXIT
  # On standard input, the token stays out of the process list.
  answer=$(curl --silent --show-error --connect-timeout 5 --max-time 30 -H @- --output "$reply" --write-out '%{http_code}' \
    "${api%/}/v2/droplets/$id" <<<"Authorization: Bearer $KEELSON_DO_TOKEN")
  if [[ $answer == 200 ]]; then
    # A tag cannot have dots, so colons stand for them.
    jq -er '.droplet | objects | [.tags[] | select(startswith("kops-instancegroup:")) | split(":")[1:] | join(".")]
      | if length == 1 then "group \(.[0])" else "foreign" end' "$reply"
  elif [[ $answer == 404 && $(jq -r .id "$reply" 2>/dev/null) == not_found ]]; then
    echo gone
  else
    fail "DigitalOcean answered $answer $(jq -r '.id // ""' "$reply" 2>/dev/null) for the droplet $id"
  fi
)
