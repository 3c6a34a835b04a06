# shellcheck shell=bash
# The store on DigitalOcean. Each function fails unless Spaces gave a definite answer.

# call_spaces KEY BODY REPLY CURL_ARGUMENTS...: prints the HTTP status, then the ETag.
call_spaces() {
  local bucket=$KEELSON_STORE_BUCKET host=$KEELSON_STORE_REGION.digitaloceanspaces.com url digest
  local user=$KEELSON_SPACES_KEY:$KEELSON_SPACES_SECRET
  # A key's permissions cover a whole bucket, so what nodes read has one of its own.
  [[ $1 != config/nodes/* && $1 != join/* ]] || bucket=$KEELSON_NODES_BUCKET
  [[ $bucket != "${KEELSON_SPACES_COPY_BUCKET:-}" ]] || user=$KEELSON_SPACES_COPY_KEY:$KEELSON_SPACES_COPY_SECRET
  url=${SPACES_ENDPOINT_URL:-https://$host}
  url=${url%/}/$bucket
  # Spaces' certificate covers only bucket names without dots.
  [[ -n ${SPACES_ENDPOINT_URL:-} || $bucket == *.* ]] || url=https://$bucket.$host
  digest=$(sha256_of "$2")
  # On standard input, the secret stays out of the process list.
  curl --silent --show-error --connect-timeout 5 --speed-time 20 --config - --aws-sigv4 "aws:amz:$KEELSON_STORE_REGION:s3" \
    -H "x-amz-content-sha256: $digest" --output "$3" --write-out '%{http_code} %header{etag}' "${@:4}" \
    "$url/$KEELSON_STORE_PREFIX$1" <<<"user = \"$user\""
}

# store_find KEY FILE: leaves FILE and FILE.version, or neither if the key is absent.
store_find() {
  local answer
  discard "$2" "$2.version"
  answer=$(call_spaces "$1" /dev/null "$2.part") || exit
  if [[ $answer == '200 '?* ]]; then
    printf %s "${answer#* }" >"$2.version"
    mv "$2.part" "$2"
  elif [[ $answer != 404* || $(error_code "$2.part") != NoSuchKey ]]; then
    fail "the store answered ${answer%% *} $(error_code "$2.part") for $1"
  fi
}

# store_put KEY FILE: Spaces documents no condition on a write, so standalone/writes.sh adds them.
store_put() {
  local answer
  answer=$(call_spaces "$1" "$2" "$2.reply" --upload-file "$2") || exit
  [[ $answer == '200 '?* ]] || fail "the store answered ${answer%% *} $(error_code "$2.reply") for $1"
}

# store_delete KEY REPLY
store_delete() {
  local answer
  answer=$(call_spaces "$1" /dev/null "$2" -X DELETE) || exit
  [[ $answer == 204* ]] || fail "the store answered ${answer%% *} $(error_code "$2") for $1"
}
