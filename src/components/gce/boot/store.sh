# shellcheck shell=bash
# The store on Google Cloud. Each function fails unless Cloud Storage gave a definite answer.

ask_metadata() {
  curl --silent --show-error --fail --noproxy '*' --max-time 5 -H 'Metadata-Flavor: Google' \
    "http://${GCE_METADATA_HOST:-169.254.169.254}/computeMetadata/v1/$1"
}

ask_for_token() {
  ask_metadata instance/service-accounts/default/token | jq -er '.access_token | strings | "Authorization: Bearer \(.)"'
}

# call_google REPLY CURL_ARGUMENTS...: prints the HTTP status, then the object's generation.
call_google() {
  # The metadata server renews a token minutes before it expires. In a file, it stays out of the process list.
  remember google-token 60 ask_for_token
  curl --silent --show-error --connect-timeout 5 --speed-time 20 -H "@$RUN_DIR/google-token" --output "$1" \
    --write-out '%{http_code} %header{x-goog-generation}' "${@:2}"
}

# call_storage KEY REPLY CURL_ARGUMENTS...: unlike the JSON API, the XML API has a code that tells a missing object
# from a missing bucket.
call_storage() {
  call_google "${@:2}" "${STORAGE_EMULATOR_HOST:-https://storage.googleapis.com}/$KEELSON_STORE_BUCKET/$KEELSON_STORE_PREFIX$1"
}

# store_find KEY FILE: leaves FILE and FILE.version, or neither if the key is absent.
store_find() {
  local answer
  discard "$2" "$2.version"
  answer=$(call_storage "$1" "$2.part")
  if [[ $answer == '200 '[1-9]* ]]; then
    printf %s "${answer#* }" >"$2.version"
    mv "$2.part" "$2"
  elif [[ $answer != 404* || $(error_code "$2.part") != NoSuchKey ]]; then
    fail "the store answered ${answer%% *} $(error_code "$2.part") for $1"
  fi
}

# store_put KEY FILE [VERSION]: with a VERSION, or "absent", it writes only if the key is still so. Losing is no
# failure: read the key to see who won.
store_put() {
  local answer condition=()
  [[ -z ${3:-} ]] || condition=(-H "x-goog-if-generation-match: ${3/absent/0}")
  answer=$(call_storage "$1" "$2.reply" --upload-file "$2" "${condition[@]}")
  [[ $answer == 200* || $answer == 412* ]] || fail "the store answered ${answer%% *} $(error_code "$2.reply") for $1"
}

# store_delete KEY REPLY
store_delete() {
  local answer
  answer=$(call_storage "$1" "$2" -X DELETE)
  [[ $answer == 204* || ($answer == 404* && $(error_code "$2") == NoSuchKey) ]] ||
    fail "the store answered ${answer%% *} $(error_code "$2") for $1"
}
