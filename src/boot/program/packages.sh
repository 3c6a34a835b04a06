# shellcheck shell=bash
# Installs the programs that host.json lists, each verified, unless the machine's image has them.

INSTALLED_DIR=/var/lib/keelson/installed

# fetch_url URL FILE. It gives up on a stalled transfer, but not on a slow one.
fetch_url() {
  curl --fail --silent --show-error --location --globoff --proto '=http,https' --proto-redir '=https' \
    --connect-timeout 10 --speed-limit 1024 --speed-time 30 --retry 3 --output "$2" --url "$1"
}

# download URL SHA256 FILE: the file appears only once it is whole and has that checksum.
download() {
  local url=$1 expected=$2 file=$3 actual reason
  if [[ -f $file && $(sha256_of "$file") == "$expected" ]]; then return 0; fi
  mkdir -p "$(dirname "$file")"
  # Callers retry within seconds, and downloading a wrong file again would only cost traffic.
  if [[ -n $(find "$file.refused" -mmin -2 2>/dev/null) && $(<"$file.refused") == *" $url: "*"$expected" ]]; then
    fail "$(<"$file.refused")"
  fi
  if ! reason=$(fetch_url "$url" "$file.part" 2>&1); then
    rm -f "$file.part"
    fail "Could not download $url: ${reason##*$'\n'}"
  fi
  actual=$(sha256_of "$file.part")
  if [[ $actual != "$expected" ]]; then
    rm -f "$file.part"
    fail "$(tee "$file.refused" <<<"Refusing $url: its SHA-256 is $actual, not $expected")"
  fi
  mv -f "$file.part" "$file"
}

# published_checksum URL FILE_NAME: from a lone digest, or from the file's line in a list.
published_checksum() {
  local list
  list=$(fetch_url "$1" -) || fail "Could not download $1"
  awk -v name="$2" 'length($1) == 64 && (NF == 1 || $2 == name || $2 == "*" name) { print $1; exit }' <<<"$list" |
    grep . || fail "$1 has no checksum for $2"
}

# has_version NAME VERSION FOLDER: a distribution's suffix, as in 1.6.20~ds1, does not matter.
has_version() {
  local said
  case $1 in
    kubeadm) said=$(kubeadm version -o short 2>/dev/null) || return 1 ;;
    kubectl) said=$(kubectl version --client 2>/dev/null) || return 1 ;;
    cni-plugins)
      # Their version is not asked for: builds by distributions do not tell it.
      ls /opt/cni/bin/{bridge,host-local,loopback,portmap,ptp} &>/dev/null
      return
      ;;
    *-credential-provider)
      # Any version speaks the kubelet's protocol.
      [[ -x $3/$1 ]]
      return
      ;;
    *) said=$("$1" --version 2>/dev/null) || return 1 ;;
  esac
  [[ " ${said%%$'\n'*} " == *[\ v]"$2"[\ ~+-]* ]]
}

# install_program NAME VERSION URL SHA256 CHECKSUM_URL ARCHIVE INTO JSON: one entry of host.json's programs.
install_program() {
  local name=$1 version=$2 url=$3 sha256=$4 checksum_url=$5 archive=$6 into=$7 entry=$8 work file
  local receipt=$INSTALLED_DIR/$name

  # An empty receipt is an installation that was cut short, whose parts must not pass for the image's own.
  if [[ -e $receipt ]]; then
    if [[ $(<"$receipt") == "$entry" ]]; then return 0; fi
  elif [[ -n $version ]] && has_version "$name" "$version" "$into"; then
    log "The image has $name already"
    echo "$entry" >"$receipt"
    return 0
  fi

  work=/var/cache/keelson/$name
  [[ -d $work ]] || log "Installing $name from $url"
  mkdir -p "$work"
  [[ -n $sha256 ]] || sha256=$(published_checksum "$checksum_url" "${url##*/}")
  download "$url" "$sha256" "$work/download"
  rm -rf "$work/unpacked"
  mkdir "$work/unpacked"
  if [[ $archive == true ]]; then
    tar --extract --gzip --no-same-owner --file "$work/download" --directory "$work/unpacked"
  else
    install -m 755 "$work/download" "$work/unpacked/$name"
  fi

  local programs
  # containerd's archives hold bin/, and its older bundles usr/local/bin/.
  for programs in "$work"/unpacked{/usr/local/bin,/bin,}; do [[ -d $programs ]] && break; done
  write_file "$receipt" </dev/null
  for file in "$programs"/*; do
    if [[ -f $file && -x $file ]]; then write_file "$into/${file##*/}" 755 <"$file"; fi
  done
  sync --file-system "$into"
  write_file "$receipt" <<<"$entry"
  rm -rf "$work"
}

install_system_packages() {
  local name wanted=()
  for name in $(host_setting '.commands[]'); do
    command -v "$name" >/dev/null || wanted+=("$name")
  done
  for name in $(host_setting '.packages[]'); do wanted+=("$name"); done
  install_packages "${wanted[@]}"
}

# install_packages NAME...: those that are missing, from Ubuntu's archive, whose signature apt verifies.
install_packages() {
  local name missing=()
  for name; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "${name%%=*}" 2>/dev/null) == installed ]] ||
      missing+=("$name")
  done
  ((${#missing[@]} == 0)) || apt_install "${missing[@]}"
}

# apt_install NAME_OR_FILE...
apt_install() {
  export DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1
  # apt refuses to work after an interrupted run until this is done. It fails while another run holds the lock.
  dpkg --configure --pending || true
  apt-get --quiet -o Acquire::Retries=3 update
  apt-get --quiet -o Acquire::Retries=3 -o DPkg::Lock::Timeout=300 install --yes --no-install-recommends "$@"
  log "Installed $* with apt"
}

# Side by side, since the downloads are most of a machine's time to boot.
install_programs() {
  local programs fields errors index failed=0 jobs=()
  programs=$(host_setting '.programs[] | [.name, .version, .url, .sha256, .checksumUrl, .archive, .into, tojson] | join("\u001f")')
  errors=$(mktemp -d -p "$RUN_DIR")
  mkdir -p "$INSTALLED_DIR"
  install_system_packages 2>"$errors/0" &
  jobs+=($!)
  while IFS=$'\x1f' read -ra fields; do
    install_program "${fields[@]}" 2>"$errors/${#jobs[@]}" &
    jobs+=($!)
  done <<<"$programs"
  for index in "${!jobs[@]}"; do
    if ! wait "${jobs[index]}"; then
      failed=1
      cat "$errors/$index" >&2
    fi
  done
  rm -r "$errors"
  hash -r
  return "$failed"
}
