# shellcheck shell=bash
# The store on AWS. Each function fails unless S3 gave a definite answer.

# ask_metadata PATH...: prints a line for each.
ask_metadata() {
  local url=${AWS_EC2_METADATA_SERVICE_ENDPOINT:-http://169.254.169.254}
  local curl=(curl -sS --fail --fail-early --noproxy '*' --max-time 5)
  remember imds 30 "${curl[@]}" -X PUT -H 'X-aws-ec2-metadata-token-ttl-seconds: 60' "${url%/}/latest/api/token"
  "${curl[@]}" -w '\n' -H "X-aws-ec2-metadata-token: $(<"$RUN_DIR/imds")" "${@/#/${url%/}/latest/meta-data/}"
}

# Prints the role's keys, as settings for curl. In a file, they stay out of the process list.
ask_for_keys() {
  local role
  role=$(ask_metadata iam/security-credentials/)
  ask_metadata "iam/security-credentials/$role" | jq -er 'select(.Token) |
    "user = \"\(.AccessKeyId):\(.SecretAccessKey)\"", "header = \"x-amz-security-token: \(.Token)\""'
}

# call_aws SERVICE REGION BODY REPLY CURL_ARGUMENTS...: prints the HTTP status, then the ETag.
call_aws() {
  # That of no bytes.
  local digest=e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
  [[ ! -s $3 ]] || digest=$(sha256_of "$3")
  # New keys appear at least five minutes before the old ones expire.
  remember aws-keys 180 ask_for_keys
  curl --silent --show-error --connect-timeout 5 --speed-time 20 --config "$RUN_DIR/aws-keys" --aws-sigv4 "aws:amz:$2:$1" \
    -H "x-amz-content-sha256: $digest" --output "$4" --write-out '%{http_code} %header{etag}' "${@:5}"
}

# call_s3 KEY BODY REPLY CURL_ARGUMENTS...
call_s3() {
  local host=s3.$KEELSON_STORE_REGION.$KEELSON_AWS_DOMAIN url
  url=${AWS_ENDPOINT_URL:-https://$host}/$KEELSON_STORE_BUCKET
  # S3's certificate covers only bucket names without dots.
  [[ -n ${AWS_ENDPOINT_URL:-} || $KEELSON_STORE_BUCKET == *.* ]] || url=https://$KEELSON_STORE_BUCKET.$host
  call_aws s3 "$KEELSON_STORE_REGION" "${@:2}" "$url/$KEELSON_STORE_PREFIX$1"
}

# store_find KEY FILE: leaves FILE and FILE.version, or neither if the key is absent.
store_find() {
  local answer
  discard "$2" "$2.version"
  answer=$(call_s3 "$1" /dev/null "$2.part")
  if [[ $answer == '200 '?* ]]; then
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
  case ${3:-} in
    '') ;;
    absent) condition=(-H 'If-None-Match: *') ;;
    *) condition=(-H "If-Match: $3") ;;
  esac
  answer=$(call_s3 "$1" "$2" "$2.reply" --upload-file "$2" "${condition[@]}")
  [[ $answer == 200* || $answer == 412* ]] || fail "the store answered ${answer%% *} $(error_code "$2.reply") for $1"
}

# store_delete KEY REPLY
store_delete() {
  local answer
  answer=$(call_s3 "$1" /dev/null "$2" -X DELETE)
  [[ $answer == 204* ]] || fail "the store answered ${answer%% *} $(error_code "$2") for $1"
}
