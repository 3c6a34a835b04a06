# shellcheck shell=bash
# Gives the cloud controller and Cinder's CSI controller their credential, in a file that they mount from the master.

override write_master_config write_master_config_with_credential
write_master_config_with_credential() {
  local config ca=/etc/kubernetes/cloud-ca.crt
  overridden
  # The pods mount it whether or not the site has a CA of its own.
  base64 --decode <<<"${KEELSON_OS_CA:-}" | write_file "$ca"
  config=$(
    cat /etc/kubernetes/cloud.conf
    echo '[Global]'
    printf '%s = "%s"\n' auth-url "$(keystone_url)" region "$KEELSON_OS_REGION" \
      application-credential-id "$KEELSON_OS_CONTROLLERS_ID" application-credential-secret "$KEELSON_OS_CONTROLLERS_SECRET"
    [[ -z ${KEELSON_OS_INTERFACE:-} ]] || echo "os-endpoint-type = $KEELSON_OS_INTERFACE"
    [[ ${KEELSON_OS_INSECURE:-} != true ]] || echo 'tls-insecure = true'
    [[ ! -s $ca ]] || echo "ca-file = $ca"
  )
  write_file /etc/kubernetes/cloud.conf 600 <<<"$config"
}
