# shellcheck shell=bash
# What masters ask of EC2.

# call_ec2 ACTION PARAMETERS: prints the reply.
call_ec2() (
  file=$RUN_DIR/ec2.$BASHPID
  trap 'rm -f "$file" "$file.reply"' EXIT
  printf 'Action=%s&Version=2016-11-15&%s' "$1" "$2" >"$file"
  answer=$(call_aws ec2 "$KEELSON_REGION" "$file" "$file.reply" --data-binary "@$file" \
    "${AWS_ENDPOINT_URL:-https://ec2.$KEELSON_REGION.$KEELSON_AWS_DOMAIN}/")
  [[ $answer == 200* && $(<"$file.reply") == *"<$1Response"* ]] ||
    fail "EC2 answered ${answer%% *} $(error_code "$file.reply") to $1"
  cat "$file.reply"
)

# cloud_attach VOLUME ETCD_CLUSTER: prints the volume's device. It fails until the device is there.
cloud_attach() {
  local device=/dev/disk/by-id/nvme-Amazon_Elastic_Block_Store_${1/-/} reply wanted=/dev/xvdu
  if [[ ! -b $device ]]; then
    reply=$(call_ec2 DescribeVolumes "VolumeId.1=$1")
    if [[ ! $reply =~ \<instanceId\>([^<]+) ]]; then
      [[ $2 == main ]] || wanted=/dev/xvdv
      reply=$(call_ec2 AttachVolume "VolumeId=$1&InstanceId=$NODE_NAME&Device=${wanted//\//%2F}")
    elif [[ ${BASH_REMATCH[1]} != "$NODE_NAME" ]]; then
      fail "$1 is still attached to ${BASH_REMATCH[1]}"
    fi
    # Xen instances show no volume IDs, but do use the attachment's device name. Nitro instances never have that name.
    if [[ ! -b $device && $reply =~ \<device\>(/dev/xvd[a-z]+)\< ]]; then device=${BASH_REMATCH[1]}; fi
  fi
  [[ -b $device ]] || fail "$1 is being attached"
  echo "$device"
}

# cloud_machine PROVIDER_ID: prints "gone", "foreign", or "group NAME". A stopped instance is not gone.
cloud_machine() {
  local reply state index=0 filters='' tag='<key>kops\.k8s\.io/instancegroup</key>[[:space:]]*<value>([^<]+)'
  [[ $1 =~ ^aws:///${KEELSON_REGION}[a-z0-9-]+/(i-[0-9a-f]+)$ ]] || {
    echo foreign
    return
  }
  local id=${BASH_REMATCH[1]}
  for state in pending running stopping stopped; do filters+="&Filter.2.Value.$((++index))=$state"; done
  reply=$(call_ec2 DescribeInstances "Filter.1.Name=instance-id&Filter.1.Value.1=$id&Filter.2.Name=instance-state-name$filters")
  if [[ $reply != *"<instanceId>$id<"* ]]; then
    echo gone
  elif [[ $reply =~ $tag ]]; then
    echo "group ${BASH_REMATCH[1]}"
  else
    echo foreign
  fi
}
