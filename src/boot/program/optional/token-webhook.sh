# shellcheck shell=bash
# shellcheck disable=SC2016 # The dollar signs are jq's.
# An add-on's pod on each master authenticates tokens. The API server must trust its certificate from the start.

prepare_token_webhook() { once token-webhook write_token_webhook; }

write_token_webhook() {
  local folder=$PKI/token-webhook
  mkdir -p "$folder/server"
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 3650 -subj /CN=token-webhook \
    -addext subjectAltName=IP:127.0.0.1 -keyout "$folder/server/key.pem" -out "$folder/server/cert.pem" 2>/dev/null
  # The pod's user is not root, but has its group.
  chmod 640 "$folder/server/key.pem"
  machine --rawfile ca "$folder/server/cert.pem" '{apiVersion: "v1", kind: "Config", "current-context": "webhook",
    clusters: [{name: "webhook", cluster: {
      server: "https://127.0.0.1:\(.tokenWebhookPort)/authenticate", "certificate-authority-data": ($ca | @base64)}}],
    users: [{name: "webhook", user: {}}], contexts: [{name: "webhook", context: {cluster: "webhook", user: "webhook"}}]}' |
    write_file "$folder/kubeconfig"
}
