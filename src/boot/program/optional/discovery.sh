# shellcheck shell=bash
# shellcheck disable=SC2016,SC2154 # The dollar signs are jq's, and attempt sets the status.
# Publishes what the cloud needs to verify service accounts' tokens. Both documents are public by nature.

discovery_setting() { jq -r "$1" "$BOOT_DIR/discovery.json"; }

start_publishing_keys() { keep 120 'the token keys to be published' publish_discovery; }

publish_discovery() {
  local keys=$RUN_DIR/jwks.json document=$RUN_DIR/openid-configuration.json
  call_api "$API_NAME" openid/v1/jwks | jq -ecS 'select(.keys != [])' >"$keys"
  jq -cS '{issuer, jwks_uri: "\(.issuer)/openid/v1/jwks", authorization_endpoint: "urn:kubernetes:programmatic_authorization",
    response_types_supported: ["id_token"], subject_types_supported: ["public"], claims_supported: ["sub", "iss"],
    id_token_signing_alg_values_supported: ["RS256"]}' "$BOOT_DIR/discovery.json" >"$document"
  # The keys go first, since the other document leads to them.
  attempt publish_documents openid/v1/jwks "$keys" .well-known/openid-configuration "$document" 2>"$RUN_DIR/discovery-errors"
  if ((status == 0)); then
    discard "$RUN_DIR/warning-discovery"
    : >"$RUN_DIR/keys-published"
  else
    discard "$RUN_DIR/keys-published"
    echo "pods cannot get cloud credentials: $(tail -n 1 "$RUN_DIR/discovery-errors")" | write_file "$RUN_DIR/warning-discovery"
    log "$(<"$RUN_DIR/warning-discovery")"
  fi
}

# publish_documents KEY FILE...: a bucket is public by its policy, or else by each object's own ACL.
publish_documents() {
  while (($#)); do
    is_published "$1" "$2" || cloud_publish "$1" "$2"
    is_published "$1" "$2" || attempt cloud_publish "$1" "$2" public-read 2>/dev/null
    is_published "$1" "$2" || fail "$(discovery_setting .issuer)/$1 is written, but not everyone can read it"
    shift 2
  done
}

is_published() {
  curl --silent --fail --max-time 10 --output "$2.public" "$(cloud_public_url)/$1" && cmp --silent "$2" "$2.public"
}
