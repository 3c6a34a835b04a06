# shellcheck shell=bash
# The discovery documents on Cloud Storage.

# cloud_publish KEY FILE [public-read]: by default, Google caches a public object for an hour.
cloud_publish() {
  local answer headers=(-H 'Content-Type: application/json' -H 'Cache-Control: no-cache')
  [[ -z ${3:-} ]] || headers+=(-H "x-goog-acl: $3")
  answer=$(KEELSON_STORE_BUCKET=$(discovery_setting .bucket) KEELSON_STORE_PREFIX=$(discovery_setting .prefix) \
    call_storage "$1" "$2.reply" --upload-file "$2" "${headers[@]}")
  [[ $answer == 200* ]] || fail "the bucket $(discovery_setting .bucket) answered ${answer%% *} $(error_code "$2.reply") for $1"
}

# Prints the URL under which anyone should find them.
cloud_public_url() {
  [[ -n ${STORAGE_EMULATOR_HOST:-} ]] || { discovery_setting .issuer && return; }
  echo "$STORAGE_EMULATOR_HOST/$(discovery_setting '"\(.bucket)/\(.prefix)" | rtrimstr("/")')"
}
