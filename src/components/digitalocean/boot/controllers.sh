# shellcheck shell=bash
# Gives the cloud controller and the CSI controller their token, in the Secret that they read.

override start_maintenance start_maintenance_with_token
start_maintenance_with_token() {
  discard "$RUN_DIR/token-written"
  keep 60 "the controllers' token to be stored" store_controllers_token
  overridden
}

# Masters have different tokens while one is rotated. The last to start wins, and the others only replace a lost Secret.
store_controllers_token() {
  local path=api/v1/namespaces/kube-system/secrets/digitalocean found
  if [[ -e $RUN_DIR/token-written ]]; then
    found=$(call_api "$API_NAME" "$path")
    [[ -z $found ]] || return 0
  fi
  jq -n '{apiVersion: "v1", kind: "Secret", metadata: {name: "digitalocean"},
    data: {"access-token": (env.KEELSON_DO_TOKEN | @base64)}}' | apply_object "$path"
  : >"$RUN_DIR/token-written"
}
