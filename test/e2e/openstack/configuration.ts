import { addressOf, metadata, offer, password, type ServiceType, services } from "./services.js";

type Section = Readonly<Record<string, string | number | boolean>>;
type Ini = Readonly<Record<string, Section>>;

/** In seconds. However busy the host, no worker counts as down. */
const A_WEEK = 604_800;

/** How the services sign in to one another. */
const serviceUser: Section = {
  auth_type: "password",
  auth_url: addressOf("identity"),
  username: "admin",
  password,
  project_name: "admin",
  user_domain_id: "default",
  project_domain_id: "default",
  region_name: offer.region,
  valid_interfaces: "internal",
};

/** A service enforces an application credential's access rules only if it is told its own type. */
const tokenCheck = (type: ServiceType): Section => ({
  ...serviceUser,
  www_authenticate_uri: addressOf("identity"),
  service_type: type,
});

const database = (name: string): Section => ({
  connection: `sqlite:///${name}.db?timeout=60`,
  sqlite_synchronous: false,
  // SQLite takes none, and Octavia sets one.
  pool_timeout: "",
});

/** The text of each file in the site's etc/. Policies and quotas are each service's defaults. */
export function configuration(folder: string): Record<string, string> {
  const keys = { key_repository: "keys" };
  const service = (type: ServiceType, own: Ini): Ini => ({
    database: database(services[type].name),
    oslo_concurrency: { lock_path: "locks" },
    keystone_authtoken: tokenCheck(type),
    ...own,
    DEFAULT: { host: "site", transport_url: "fake://", state_path: folder, service_down_time: A_WEEK, ...own.DEFAULT },
  });
  const glance = service("image", {
    DEFAULT: { enabled_backends: "file:file" },
    glance_store: { default_backend: "file" },
    file: { filesystem_store_datadir: `${folder}/images` },
    paste_deploy: { flavor: "keystone", config_file: `${folder}/etc/glance/glance-api-paste.ini` },
  });
  const volumeBackEnd = (zone: string): Section => ({
    volume_driver: "cinder.tests.fake_driver.FakeLoggingVolumeDriver",
    target_helper: "fake",
    backend_availability_zone: zone,
  });
  const files: Record<string, Ini> = {
    keystone: service("identity", {
      identity: { password_hash_rounds: 4 },
      cache: { enabled: true, backend: "dogpile.cache.memory" },
      fernet_tokens: keys,
      fernet_receipts: keys,
      credential: keys,
    }),
    neutron: service("network", {
      DEFAULT: {
        core_plugin: "ml2",
        service_plugins: "router",
        api_paste_config: `${folder}/etc/neutron/api-paste.ini`,
        notify_nova_on_port_status_changes: false,
        notify_nova_on_port_data_changes: false,
        rpc_workers: 0,
      },
      ml2: {
        type_drivers: "local",
        project_network_types: "local",
        extension_drivers: "port_security",
        mechanism_drivers: "logger",
      },
      quotas: { quota_driver: "neutron.db.quota.driver.DbQuotaDriver" },
    }),
    placement: service("placement", { placement_database: database("placement") }),
    glance,
    "glance/glance-api": glance,
    nova: service("compute", {
      DEFAULT: { compute_driver: "fake.FakeDriver", my_ip: "127.0.0.1" },
      api_database: database("nova_api"),
      vnc: { enabled: false },
      placement: serviceUser,
      neutron: { ...serviceUser, service_metadata_proxy: true, metadata_proxy_shared_secret: metadata.secret },
      cinder: { ...serviceUser, catalog_info: "block-storage:cinder:internalURL", cross_az_attach: false },
      service_user: { ...serviceUser, send_service_user_token: true },
    }),
    cinder: service("block-storage", {
      DEFAULT: {
        api_paste_config: `${folder}/etc/cinder/api-paste.ini`,
        my_ip: "127.0.0.1",
        enabled_backends: offer.zones.join(),
        default_availability_zone: offer.zones[0],
        glance_catalog_info: "image:glance:internalURL",
        resource_query_filters_file: `${folder}/etc/cinder/resource_filters.json`,
        scheduler_driver_init_wait_time: 1,
      },
      service_user: { ...serviceUser, send_service_user_token: true },
      ...Object.fromEntries(offer.zones.map((zone) => [zone, volumeBackEnd(zone)])),
    }),
    octavia: service("load-balancer", {
      oslo_messaging: { topic: "octavia_prov" },
      controller_worker: {
        ...Object.fromEntries(
          ["network", "compute", "amphora", "image"].map((part) => [`${part}_driver`, `${part}_noop_driver`]),
        ),
        amp_image_tag: "amphora",
        client_ca: "amphorae.crt",
      },
      service_auth: serviceUser,
      neutron: serviceUser,
      certificates: {
        cert_manager: "local_cert_manager",
        ca_certificate: "amphorae.crt",
        ca_private_key: "amphorae.key",
        ca_private_key_passphrase: password,
      },
    }),
    designate: service("dns", {
      "storage:sqlalchemy": database("designate"),
      "service:worker": { poll_delay: 0 },
      "producer_task:increment_serial": { interval: 2 },
      "producer_task:delayed_notify": { interval: 2 },
    }),
    ...swift(folder),
  };
  const pathOf = (name: string) => (name.includes("/") ? `${name}.conf` : `${name}/${name}.conf`);
  return Object.fromEntries(Object.entries(files).map(([name, ini]) => [pathOf(name), print(ini)]));
}

/** The proxy has the usual middleware, in the order of Swift's sample configuration. */
function swift(folder: string): Record<string, Ini> {
  const DEFAULT = {
    swift_dir: `${folder}/etc/swift`,
    devices: `${folder}/swift`,
    mount_check: false,
    fallocate_reserve: 0,
  };
  const server = (kind: string): Ini => ({ DEFAULT, "app:main": { use: `egg:swift#${kind}` } });
  const filters: Record<string, Section> = {
    catch_errors: {},
    gatekeeper: {},
    listing_formats: {},
    bulk: {},
    tempurl: {},
    authtoken: { ...tokenCheck("object-store"), delay_auth_decision: true },
    keystoneauth: { operator_roles: "admin, member" },
    copy: {},
    slo: {},
    dlo: {},
    versioned_writes: { allow_versioned_writes: true, allow_object_versioning: true },
    symlink: {},
  };
  const source = (name: string): Section =>
    name === "authtoken"
      ? { "paste.filter_factory": "keystonemiddleware.auth_token:filter_factory" }
      : { use: `egg:swift#${name}` };
  return {
    swift: { "swift-hash": { swift_hash_path_suffix: "testing" } },
    "swift/account": server("account"),
    "swift/container": server("container"),
    "swift/object": server("object"),
    "swift/proxy": {
      DEFAULT,
      "pipeline:main": { pipeline: `${Object.keys(filters).join(" ")} proxy` },
      "app:proxy": { use: "egg:swift#proxy", account_autocreate: true, node_timeout: 60, conn_timeout: 60 },
      ...Object.fromEntries(
        Object.entries(filters).map(([name, own]) => [`filter:${name}`, { ...source(name), ...own }]),
      ),
    },
  };
}

function print(ini: Ini): string {
  const lines = Object.entries(ini).flatMap(([name, section]) => [
    `[${name}]`,
    ...Object.entries(section).map(([key, value]) => `${key} = ${value}`),
  ]);
  return `${lines.join("\n")}\n`;
}
