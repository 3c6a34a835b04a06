# shellcheck shell=bash
# Keeps an upgrade in order: every API server, then the shared settings, then the nodes. See docs/guides/upgrade.md.

# The version in kubeadm's stored configuration, or nothing in a new cluster. It changes after the last API server's.
stored_version() { read_config_map kubeadm-config ClusterConfiguration | sed -n 's/^kubernetesVersion: v//p'; }

# served_version ADDRESS: prints nothing if that API server does not answer.
served_version() { call_api "$1" version --max-time 3 2>/dev/null | jq -r '.gitVersion | ltrimstr("v")' || true; }

# is_older VERSION OTHER
is_older() { [[ $1 != "$2" ]] && printf '%s\n' "$1" "$2" | sort --version-sort --check=quiet; }
minor_version() { cut -d . -f 1,2 <<<"$1"; }
slot_addresses() { deployment '.slots[] | "\(.name) \(.address)"'; }
