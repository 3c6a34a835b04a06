# shellcheck shell=bash
# The store on OpenStack. Each function fails unless Swift gave a definite answer.

curl_openstack() {
  local trust=() ca=$RUN_DIR/openstack-ca.crt
  if [[ -n ${KEELSON_OS_CA:-} ]]; then
    [[ -s $ca ]] || base64 --decode <<<"$KEELSON_OS_CA" | write_file "$ca"
    trust=(--cacert "$ca")
  fi
  [[ ${KEELSON_OS_INSECURE:-} != true ]] || trust=(--insecure)
  curl --silent --show-error --globoff --connect-timeout 5 --speed-time 20 "${trust[@]}" "$@"
}

keystone_url() {
  local url=${KEELSON_OS_AUTH_URL%/}
  echo "${url%/v3}/v3"
}

# Prints settings for curl: the token, which stays out of the process list in a file, and each endpoint as a comment.
ask_keystone() {
  local reply answer endpoints
  reply=$(jq -n '{auth: {identity: {methods: ["application_credential"],
    application_credential: {id: env.KEELSON_OS_CREDENTIAL_ID, secret: env.KEELSON_OS_CREDENTIAL_SECRET}}}}' |
    curl_openstack -H 'Content-Type: application/json' --data-binary @- \
      --write-out '\n%{http_code} %header{x-subject-token}' "$(keystone_url)/auth/tokens") || exit
  answer=${reply##*$'\n'}
  [[ $answer == '201 '?* ]] || fail "Keystone answered ${answer%% *} for the application credential $KEELSON_OS_CREDENTIAL_ID"
  endpoints=$(jq -r '.token.catalog[] | .type as $type | .endpoints[]
    | select(.interface == (env.KEELSON_OS_INTERFACE // "public"))
    | "# \($type) \(.url | rtrimstr("/")) \(.region_id // .region)"' <<<"${reply%$'\n'*}") || exit
  printf 'header = "X-Auth-Token: %s"\n%s\n' "${answer#* }" "$endpoints"
}

# call_openstack SERVICE REGION PATH REPLY CURL_ARGUMENTS...: prints the HTTP status, then the ETag. An empty region
# stands for any.
call_openstack() {
  local session=$RUN_DIR/keystone-$KEELSON_OS_CREDENTIAL_ID type url region answer
  # A token lasts an hour, unless the site says otherwise.
  remember "${session##*/}" 900 ask_keystone || exit
  while read -r _ type url region; do [[ $type != "$1" || $region != "${2:-$region}" ]] || break; done <"$session"
  [[ $type == "$1" ]] || fail "the catalog has no ${KEELSON_OS_INTERFACE:-public} endpoint for $1${2:+ in $2}"
  answer=$(curl_openstack --config "$session" --output "$4" --write-out '%{http_code} %header{etag}' "${@:5}" "$url/$3") || exit
  # The token may have been revoked. An access rule refuses in the same way, which must not cost a token for each try.
  if [[ $answer == 401* ]] && ! is_recent "$session.time" 30; then discard "$session.time"; fi
  echo "$answer"
}

# call_swift PATH REPLY CURL_ARGUMENTS...: the path is empty for the container.
call_swift() { call_openstack object-store "${KEELSON_STORE_REGION:-$KEELSON_OS_REGION}" "$KEELSON_STORE_BUCKET$1" "${@:2}"; }

# require_container KEY REPLY: Swift's 404 is the same for a missing object and a missing container.
require_container() {
  local answer
  answer=$(call_swift '' "$2" --head) || exit
  [[ $answer == 20[04]* && $(<"$2") =~ [Cc]ontainer-[Oo]bject-[Cc]ount ]] ||
    fail "the store answered 404 for $1, and ${answer%% *} for the container $KEELSON_STORE_BUCKET"
}

# store_find KEY FILE: leaves FILE and FILE.version, or neither if the key is absent.
store_find() {
  local answer
  discard "$2" "$2.version"
  # Without this header the first replica answers, which may have missed a write.
  answer=$(call_swift "/$KEELSON_STORE_PREFIX$1" "$2.part" -H 'X-Newest: true') || exit
  if [[ $answer == '200 '?* ]]; then
    printf %s "${answer#* }" >"$2.version"
    mv "$2.part" "$2"
  elif [[ $answer == 404* ]]; then
    require_container "$1" "$2.part"
  else
    fail "the store answered ${answer%% *} for $1"
  fi
}

# store_put KEY FILE [VERSION]: Swift can only refuse to overwrite, and checks that when an upload starts, so two that
# overlap both succeed. standalone/writes.sh makes the condition hold.
store_put() {
  local answer condition=()
  [[ ${3:-} != absent ]] || condition=(-H 'If-None-Match: *')
  answer=$(call_swift "/$KEELSON_STORE_PREFIX$1" "$2.reply" --upload-file "$2" "${condition[@]}") || exit
  # 202 means that Swift kept a write with a later time.
  [[ $answer == 201* || $answer == 412* ]] || fail "the store answered ${answer%% *} for $1"
}

# store_delete KEY REPLY
store_delete() {
  local answer
  answer=$(call_swift "/$KEELSON_STORE_PREFIX$1" "$2" -X DELETE) || exit
  if [[ $answer == 404* ]]; then
    require_container "$1" "$2"
  elif [[ $answer != 204* ]]; then
    fail "the store answered ${answer%% *} for $1"
  fi
}
