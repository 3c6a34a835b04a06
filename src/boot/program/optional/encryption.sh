# shellcheck shell=bash
# shellcheck disable=SC2016 # The dollar signs are jq's.
# Encrypts Secrets in etcd, with a key that one master makes and all share. The API server rereads the file.

ENCRYPTION_FILE=$PKI/encryption.json
ENCRYPTION_FLAG=--encryption-provider-config=$ENCRYPTION_FILE

prepare_encryption() { await 'the key for Secrets' write_encryption_file; }

write_encryption_file() {
  local key file=$RUN_DIR/encryption-keys.json shared
  [[ ! -e $ENCRYPTION_FILE ]] || return 0
  key=$(store_key secrets encryption.json)
  store_find "$key" "$file"
  if [[ ! -e $file ]]; then
    store_find "$(store_key state encrypted.json)" "$file.mark"
    [[ ! -e $file.mark ]] || fail "Secrets are encrypted, but the store has no $key: restore that object's last version"
    # etcd's values start with the name, which must tell this key from a restored cluster's.
    openssl rand -base64 32 | jq -R --arg name "key-$(openssl rand -hex 4)" '{format: 1, keys: [{name: $name, secret: .}]}' >"$file.new"
    store_put "$key" "$file.new" absent
    store_get "$key" "$file"
  fi
  jq -n '{format: 1}' >"$file.mark"
  store_put "$(store_key state encrypted.json)" "$file.mark" absent
  shared=$(shared_flag "$ENCRYPTION_FLAG")
  # The first provider writes, and any can read.
  jq --arg shared "$shared" '{apiVersion: "apiserver.config.k8s.io/v1", kind: "EncryptionConfiguration", resources: [{
    resources: ["secrets"], providers: ([{secretbox: {keys}}, {identity: {}}] | if $shared == "" then reverse else . end)}]}' \
    "$file" | write_file "$ENCRYPTION_FILE" 600
  rm "$file"*
}

# A snapshot may need other keys, which whoever asked for the restore has put in the store.
forget_encryption_keys() { discard "$ENCRYPTION_FILE" "$STATE_DIR/encrypting"; }

start_encrypting() {
  AFTER=$(delay_if_new 15) keep 15 'Secrets to be encrypted' switch_to_encrypting
  AFTER=15 keep 15 'Secrets to be rewritten' rewrite_secrets_when_due
}

# Leaves the name of the key that this API server writes with, for the master's report.
switch_to_encrypting() {
  local configuration
  [[ ! -e $STATE_DIR/encrypting ]] || return 0
  if jq -e '.resources[0].providers[0].identity' "$ENCRYPTION_FILE" >/dev/null; then
    all_masters_have "$ENCRYPTION_FLAG" || return 0
    configuration=$(jq '.resources[0].providers |= reverse' "$ENCRYPTION_FILE")
    write_file "$ENCRYPTION_FILE" 600 <<<"$configuration"
    log 'Every master can read encrypted Secrets, so this one now writes them.'
    # The API server looks at the file once a minute.
    sleep 75
  fi
  jq -r '.resources[0].providers[0].secretbox.keys[0].name' "$ENCRYPTION_FILE" | write_file "$STATE_DIR/encrypting"
}
