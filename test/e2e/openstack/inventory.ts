import type { ServiceType } from "./services.js";
import type { Session } from "./session.js";
import type { Project } from "./site.js";

/** Everything that a project or its user owns, by kind: the names, or the IDs of things that have none. */
export async function inventory({ member }: Project): Promise<Record<string, string[]>> {
  const { user, project } = member.token;
  const own = `?project_id=${project.id}`;
  const kinds = (type: ServiceType, prefix: string, names: readonly string[], query = "") =>
    names.map((name) => ({ name, type, path: `${prefix}/${name}${query}` }));
  const lists = [
    ...kinds("identity", `/users/${user.id}`, ["application_credentials", "access_rules"]),
    ...kinds("compute", "", ["servers", "os-server-groups", "os-keypairs"]),
    ...kinds("block-storage", "", ["volumes", "snapshots"]),
    ...kinds("network", "/v2.0", ["networks", "subnets", "routers", "ports", "floatingips"], own),
    ...kinds("network", "/v2.0", ["security-groups", "security-group-rules"], own),
    ...kinds("load-balancer", "/v2/lbaas", ["loadbalancers", "listeners", "pools", "healthmonitors"]),
    ...kinds("dns", "/v2", ["recordsets"]),
    { name: "containers", type: "object-store" as const, path: "" },
  ];
  const found: Record<string, string[]> = {};
  for (const { name, type, path } of lists) found[name] = await namesAt(member, type, path);
  return found;
}

interface Thing {
  readonly id?: string;
  readonly name?: string;
  readonly keypair?: { readonly name: string };
}

async function namesAt(member: Session, type: ServiceType, path: string): Promise<string[]> {
  const things = await member.list<Thing>(type, path);
  return things.map(({ id, name, keypair }) => String(name || keypair?.name || id)).sort();
}
