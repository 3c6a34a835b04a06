import { addressOf, offer, password, services, serviceTypes } from "./services.js";
import { Session } from "./session.js";

/** Lists the services in Keystone. Users find them at that origin, and they find one another on loopback. */
export async function writeCatalogue(origin: string): Promise<void> {
  const admin = await Session.ofUser("admin");
  await grant(admin, admin.token.project.id, admin.token.user.id, "service");
  await admin.create("identity", "/regions", "region", { id: offer.region });
  for (const type of serviceTypes) {
    const service_id = await admin.create("identity", "/services", "service", { type, name: services[type].name });
    for (const [face, url] of Object.entries({ public: addressOf(type, origin), internal: addressOf(type) })) {
      const endpoint = { service_id, interface: face, region_id: offer.region, url };
      await admin.create("identity", "/endpoints", "endpoint", endpoint);
    }
  }
}

/** Makes what every site has before its first user comes. */
export async function makeOffer(): Promise<void> {
  const admin = await Session.ofUser("admin");
  await addDefaultRules(admin);
  const network = { name: offer.externalNetwork, "router:external": true };
  const network_id = await admin.create("network", "/v2.0/networks", "network", network);
  const subnet = { name: offer.externalSubnet, network_id, cidr: offer.floatingRange, ip_version: 4 };
  await admin.create("network", "/v2.0/subnets", "subnet", { ...subnet, enable_dhcp: false });

  for (const flavor of offer.flavors) await admin.create("compute", "/flavors", "flavor", flavor);
  for (const name of offer.volumeTypes) await admin.create("block-storage", "/types", "volume_type", { name });
  for (const name of offer.images) {
    const image = { name, visibility: "public", disk_format: "raw", container_format: "bare" };
    const { id } = await admin.send<{ id: string }>("image", "POST", "/v2/images", image);
    await admin.send("image", "PUT", `/v2/images/${id}/file`, emptyDisk());
  }

  const hosts = await admin.list<{ host: string }>("compute", "/os-services?binary=nova-compute");
  for (const zone of offer.zones) {
    const id = await admin.create("compute", "/os-aggregates", "aggregate", { name: zone, availability_zone: zone });
    for (const { host } of hosts.filter((each) => each.host.startsWith(zone))) {
      await admin.send("compute", "POST", `/os-aggregates/${id}/action`, { add_host: { host } });
    }
  }
}

/** Makes a project, and a user of the same name whose only role is `member` there. */
export async function makeProject(name: string): Promise<void> {
  const admin = await Session.ofUser("admin");
  const project = await admin.create("identity", "/projects", "project", { name, domain_id: "default" });
  const user = await admin.create("identity", "/users", "user", { name, password, domain_id: "default" });
  await grant(admin, project, user, "member");
}

/** Neutron's migrations would have: a new security group lets everything out, and `default` admits its members. */
async function addDefaultRules(admin: Session): Promise<void> {
  const rules = [{ direction: "egress" }, { direction: "ingress", remote_group_id: "PARENT" }];
  for (const ethertype of ["IPv4", "IPv6"]) {
    for (const rule of rules) {
      const uses = { used_in_default_sg: true, used_in_non_default_sg: rule.direction === "egress" };
      const fields = { ...rule, ...uses, ethertype };
      await admin.create("network", "/v2.0/default-security-group-rules", "default_security_group_rule", fields);
    }
  }
}

async function grant(admin: Session, project: string, user: string, roleName: string): Promise<void> {
  const [role] = await admin.list("identity", `/roles?name=${roleName}`);
  await admin.send("identity", "PUT", `/projects/${project}/users/${user}/roles/${role?.id}`);
}

const emptyDisk = (): string => "\0".repeat(1024 * 1024);
