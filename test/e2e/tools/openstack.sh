# shellcheck shell=bash disable=SC2154
# OpenStack's real services, and the databases that each run starts from. test/e2e/openstack runs them.
conda_install python=3.11.14 pip=25.3
services=$prefix/conda/bin
"$services/pip" install --quiet --no-compile --no-deps --root-user-action=ignore \
  --requirement "$groups/openstack/requirements.txt"

# Migrating takes longer than starting, so it is done once. Every path is relative, so that a copy works anywhere.
mkdir -p state/keys
cd state || exit
mkdir etc
cp -r ../conda/etc/{cinder,designate,glance,neutron,nova} etc

quietly() { "$@" &>"$prefix/last.log" || { cat "$prefix/last.log" && exit 1; }; }

# manage SERVICE ARGUMENT...
manage() {
  cat >manage.conf <<END
[DEFAULT]
transport_url = fake://
[database]
connection = sqlite:///$1.db?timeout=60
[api_database]
connection = sqlite:///nova_api.db?timeout=60
[placement_database]
connection = sqlite:///placement.db
[storage:sqlalchemy]
connection = sqlite:///designate.db
[identity]
password_hash_rounds = 4
[fernet_tokens]
key_repository = keys
[fernet_receipts]
key_repository = keys
END
  quietly "$services/$1-manage" --config-file manage.conf "${@:2}"
  rm manage.conf
}

manage keystone db_sync
manage keystone fernet_setup --keystone-user "$(id -u)" --keystone-group "$(id -g)"
manage keystone bootstrap --bootstrap-password testing
manage placement db sync
manage glance db_sync
manage cinder db sync
manage designate database sync
manage nova api_db sync
manage nova cell_v2 map_cell0 --database_connection sqlite:///nova_cell0.db?timeout=60
manage nova cell_v2 create_cell --name cell1
manage nova db sync
quietly "$services/python" "$groups/openstack/tables.py"

setting KEELSON_OPENSTACK "$prefix"
