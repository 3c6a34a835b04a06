/** What an application credential may ask of a service. In a path, `*` is one segment and `**` is any number. */
export interface AccessRule {
  readonly service: string;
  readonly method: string;
  readonly path: string;
}

/** The ends of paths, separated by spaces, for each method. What comes before them differs from site to site. */
type Calls = Readonly<Partial<Record<"GET" | "POST" | "PUT" | "DELETE", string>>>;

const CINDER: Calls = {
  GET: "volumes/* snapshots snapshots/* backups backups/*",
  POST: "volumes volumes/*/action snapshots",
  DELETE: "volumes/* snapshots/*",
};

/** The calls in cloud-provider-openstack's controller and Cinder driver. Barbican's would open the project's secrets. */
const CALLS: Readonly<Record<string, Calls>> = {
  compute: {
    GET: "servers/* flavors/*",
    POST: "servers/*/os-volume_attachments",
    DELETE: "servers/*/os-volume_attachments/*",
  },
  network: {
    // Octavia also reads from Neutron with its caller's token, and what it reads depends on its provider.
    GET: "**",
    POST: "floatingips security-groups security-group-rules",
    PUT: "floatingips/* ports/* routers/* routers/*/add_extraroutes routers/*/remove_extraroutes",
    DELETE: "floatingips/* security-groups/* security-group-rules/* ports/*/tags/*",
  },
  "load-balancer": { GET: "lbaas/**", POST: "lbaas/**", PUT: "lbaas/**", DELETE: "lbaas/**" },
  // A site gives Cinder either type.
  "block-storage": CINDER,
  volumev3: CINDER,
};

/**
 * For the credential in the masters' cloud.conf. They do not depend on which add-ons are on, because other rules would
 * replace the credential, which running masters hold.
 */
export const CONTROLLER_ACCESS_RULES: readonly AccessRule[] = Object.entries(CALLS).flatMap(([service, calls]) =>
  Object.entries(calls).flatMap(([method, paths]) =>
    paths.split(" ").map((end): AccessRule => ({ service, method, path: end === "**" ? "/**" : `/**/${end}` })),
  ),
);
