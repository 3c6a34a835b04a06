# shellcheck shell=bash
# shellcheck disable=SC2016 # The dollar signs are jq's, or the inner shell's.
# The state of the backups, for Prometheus.

BACKUP_METRICS=$RUN_DIR/backup-metrics

write_backup_metrics() {
  local last=0
  [[ ! -e $LAST_BACKUP_INDEX ]] || last=$(jq '.snapshots[0].time // 0' "$LAST_BACKUP_INDEX")
  jq -r --argjson last "$last" --argjson interval "$(backup_setting intervalSeconds)" '
    {last_success_timestamp: $last, last_failure_timestamp: (.failure.time // 0), interval: $interval} | to_entries[]
    | "keelson_etcd_backup_\(.key)_seconds" as $name | "# TYPE \($name) gauge\n\($name) \(.value)"' \
    "$RUN_DIR/backup-report" | write_file "$BACKUP_METRICS"
}

# Any request gets the same answer, once its headers have ended.
serve_backup_metrics() {
  [[ -e $BACKUP_METRICS ]] || write_file "$BACKUP_METRICS" </dev/null
  SYSTEMD_LOG_LEVEL=warning systemd-socket-activate --listen "127.0.0.1:$(backup_setting metricsPort)" --accept --inetd \
    /bin/bash -c 'while read -r -t 5 -n 4096 line && [[ ${#line} -gt 1 ]]; do :; done
      printf "HTTP/1.0 200 OK\r\nContent-Type: text/plain; version=0.0.4\r\n\r\n%s\n" "$(<"$0")"' "$BACKUP_METRICS"
}
