# shellcheck shell=bash
# A store in the folder $ROOT/store. An object's version is its checksum. The bucket offsite is a folder in it.

fake_key() { if [[ ${KEELSON_STORE_BUCKET:-} == offsite ]]; then echo "offsite/$KEELSON_STORE_PREFIX$1"; else echo "$1"; fi; }

store_find() {
  set -- "$(fake_key "$1")" "${@:2}"
  rm -f "$2" "$2.version"
  called store_find "$1" || fail "the store answered 503 for $1"
  [[ -e $ROOT/store/$1 ]] || return 0
  # A new bucket denies that the object exists, the first $DENIALS times.
  [[ -z ${DENIALS:-} ]] || (($(grep --count --fixed-strings "store_find $1" "$ROOT/calls") > DENIALS)) || return 0
  cp "$ROOT/store/$1" "$2"
  sha256sum <"$2" >"$2.version"
}

# An object in $ROOT/rival is another master's write, which gets there just before this one.
store_put() {
  set -- "$(fake_key "$1")" "${@:2}"
  local object=$ROOT/store/$1 version=absent
  called store_put "$1" || fail "the store answered 503 for $1"
  if [[ -e $ROOT/rival/$1 ]]; then
    install -D "$ROOT/rival/$1" "$object"
    rm "$ROOT/rival/$1"
  fi
  [[ ! -e $object ]] || version=$(sha256sum <"$object")
  [[ ${3:-$version} != "$version" ]] || install -D "$2" "$object"
}

store_delete() {
  set -- "$(fake_key "$1")"
  called store_delete "$1" || fail "the store answered 503 for $1"
  rm -f "$ROOT/store/$1"
}
