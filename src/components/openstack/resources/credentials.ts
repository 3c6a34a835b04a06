import { base64 } from "@scure/base";
import type { Handle } from "../../../graph/builder.js";
import type { Ref, Text } from "../../../graph/value.js";
import { currentGeneration, generationsOf } from "../../../model/standalone.js";
import type { Role } from "../../../model/topology.js";
import { found } from "../../stack.js";
import { CONTROLLER_ACCESS_RULES } from "../addons/index.js";
import type { OpenStackTopology } from "../facts.js";
import { credentialName } from "../names.js";
import { copyAccessRules, storeAccessRules } from "../rules/store-access.js";
import { type OpenStackStack, UNIQUE } from "../stack.js";

type Holder = "nodes" | "masters" | "controllers";

/** All that a machine needs to sign in. */
export interface SignIn {
  readonly authUrl: Text;
  readonly region: Text;
  credential(holder: Holder): { readonly id: Text; readonly secret: Text };
}

/** They belong to the user who applies, and have that user's roles in the project, cut down by their access rules. */
export function addCredentials(stack: OpenStackStack, container: Text): SignIn {
  const [{ topology }, scope] = [stack, stack.component("Identity")];
  const { authUrl, endpointType } = topology.cloudFacts;
  const rules = [
    ["nodes", storeAccessRules(topology, container, "node")],
    ["masters", [...storeAccessRules(topology, container, "master"), ...copyAccessRules(topology)]],
    ["controllers", CONTROLLER_ACCESS_RULES],
  ] as const;

  const current = new Map<Holder, Handle<"id" | "secret">>();
  let previous: Handle[] = [];
  for (const generation of generationsOf(topology)) {
    for (const [holder, accessRules] of rules) {
      const args = {
        name: credentialName(topology.name, holder, generation),
        description: `Keelson: the ${holder} of ${topology.name}`,
        accessRules: [...accessRules],
      };
      const credential = scope.resource(
        "openstack_identity_application_credential_v3",
        [holder, `${generation}`],
        args,
        {
          ...UNIQUE,
          // A user's credentials share their equal rules, and Keystone refuses one of two that add a rule at once.
          dependsOn: previous,
          // Other rules would replace a credential that running machines hold. They come with the next generation.
          ignoreChanges: ["accessRules"],
        },
      );
      previous = [credential];
      if (generation === currentGeneration(topology)) current.set(holder, credential);
    }
  }

  const caller = (): Handle<"serviceCatalog" | "region"> =>
    scope.lookup("openstack_identity_auth_scope_v3", [], { name: "caller" });
  const endpoints = (): Ref => caller().ref("serviceCatalog").first({ type: "identity" }).get("endpoints");
  return {
    authUrl: authUrl ?? endpoints().first({ interface: endpointType }).get("url"),
    region: topology.region || caller().ref("region"),
    credential: (holder) => ({ id: found(current, holder).ref("id"), secret: found(current, holder).ref("secret") }),
  };
}

/** The variables that the boot program signs in with. */
export function signInVariables(
  { region, store, cloudFacts }: Pick<OpenStackTopology, "region" | "store" | "cloudFacts">,
  role: Role,
  signIn: SignIn,
): Record<string, Text> {
  const { endpointType, insecure, caBundle } = cloudFacts;
  const own = signIn.credential(role === "master" ? "masters" : "nodes");
  const controllers = signIn.credential("controllers");
  return {
    KEELSON_OS_AUTH_URL: signIn.authUrl,
    KEELSON_OS_REGION: signIn.region,
    ...(store.region !== region && { KEELSON_STORE_REGION: store.region }),
    ...(endpointType !== "public" && { KEELSON_OS_INTERFACE: endpointType }),
    ...(insecure && { KEELSON_OS_INSECURE: "true" }),
    ...(caBundle !== null && { KEELSON_OS_CA: base64.encode(new TextEncoder().encode(caBundle)) }),
    KEELSON_OS_CREDENTIAL_ID: own.id,
    KEELSON_OS_CREDENTIAL_SECRET: own.secret,
    ...(role === "master" && {
      KEELSON_OS_CONTROLLERS_ID: controllers.id,
      KEELSON_OS_CONTROLLERS_SECRET: controllers.secret,
    }),
  };
}
