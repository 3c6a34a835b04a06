# shellcheck shell=bash
# Machines find the API through /etc/hosts, so they need neither DNS nor a load balancer.

# write_api_hosts ADDRESS...
write_api_hosts() {
  local lines
  lines=$(sed '/ # keelson$/d' /etc/hosts && printf "%s $API_NAME # keelson\n" "$@")
  [[ $lines == "$(</etc/hosts)" ]] || write_file /etc/hosts <<<"$lines"
}
