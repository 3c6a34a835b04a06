# shellcheck shell=bash
# The discovery documents on S3.

# cloud_publish KEY FILE [public-read]
cloud_publish() {
  local answer headers=(-H 'Content-Type: application/json')
  [[ -z ${3:-} ]] || headers+=(-H "x-amz-acl: $3")
  answer=$(KEELSON_STORE_BUCKET=$(discovery_setting .bucket) KEELSON_STORE_PREFIX=$(discovery_setting .prefix) \
    KEELSON_STORE_REGION=$(discovery_setting .region) call_s3 "$1" "$2" "$2.reply" --upload-file "$2" "${headers[@]}")
  [[ $answer == 200* ]] || fail "the bucket $(discovery_setting .bucket) answered ${answer%% *} $(error_code "$2.reply") for $1"
}

# Prints the URL under which anyone should find them.
cloud_public_url() {
  [[ -n ${AWS_ENDPOINT_URL:-} ]] || { discovery_setting .issuer && return; }
  echo "$AWS_ENDPOINT_URL/$(discovery_setting '"\(.bucket)/\(.prefix)" | rtrimstr("/")')"
}
