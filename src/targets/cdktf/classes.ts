import { TerraformDataSource, type TerraformMetaArguments, TerraformProvider, TerraformResource } from "cdktf";
import type { Construct } from "constructs";
import { InputError, Place } from "../../base/problems.js";
import { type GraphNode, qualifiedType, schemaOf } from "../../graph/graph.js";
import type { Provider } from "../../graph/provider.js";
import { loadPeer } from "../peers.js";
import type { Dialect } from "../terraform/arguments.js";
import { snakeCase } from "../terraform/template.js";
import { type Arguments, refuseDropped, type Transformable } from "../transform.js";

/** The build of the fork's entry point has the fork's name here, which is also the scope of its providers' packages. */
const FRAMEWORK = "cdktf";

export type Element = TerraformResource | TerraformDataSource;

/** How to make one type's constructs, and how its arguments are spelt. */
export interface ConstructClass<T> {
  readonly name: Dialect["name"];
  create(scope: Construct, id: string, config: Arguments, subject: Transformable): T;
}

export function providerClass(provider: Provider): ConstructClass<TerraformProvider> {
  if (provider.cdktfPackage !== null) return packagedClass(provider, "provider");
  return { name: snakeCase, create: (scope, id, config) => new GenericProvider(scope, id, provider, config) };
}

export function elementClass(provider: Provider, node: GraphNode): ConstructClass<Element> {
  if (provider.cdktfPackage !== null) return packagedClass(provider, qualifiedType(node));
  const Generic = node.mode === "lookup" ? GenericDataSource : GenericResource;
  return { name: snakeCase, create: (scope, id, config) => new Generic(scope, id, node.type, config) };
}

/** Loads the type's own module, since the package's root would load every one of them, at 5 s and 550 MB. */
function packagedClass<T extends object>(provider: Provider, key: string): ConstructClass<T> {
  const folder = key.replace(new RegExp(`^${provider.name}_`), "").replace(/[._]/g, "-");
  const module = `${provider.cdktfPackage?.replace(/^@\w+/, `@${FRAMEWORK}`)}/lib/${folder}/index.js`;
  // Class names take a suffix where they would clash, so the class is found by its static member instead.
  const found = Object.values(loadPeer(module)).find((item) => "tfResourceType" in Object(item));
  if (!found) throw new Error(`${module} has no class for ${key}.`);
  const Class = found as new (scope: Construct, id: string, config: Arguments) => T;
  const { cdktfNames } = schemaOf(provider, key);
  return {
    name: (argument, path) => cdktfNames?.[path.filter((step) => typeof step === "string").join(".")] ?? argument,
    create(scope, id, config, subject) {
      const construct = new Class(scope, id, config);
      refuseDropped(subject, config, construct);
      return construct;
    },
  };
}

// For a provider without a package. These pass Terraform's own argument names through, and Terraform checks them.

function split(config: Arguments & TerraformMetaArguments): [meta: TerraformMetaArguments, args: Arguments] {
  const { provider, dependsOn, lifecycle, count, forEach, provisioners, connection, ...args } = config;
  return [{ provider, dependsOn, lifecycle, count, forEach, provisioners, connection }, args];
}

/** CDKTF's printer needs a package's description of each argument, and would otherwise print an empty block. */
function refuseHcl(type: string): InputError {
  const remedy = "Let CDKTF write JSON, or run keelson synth --target hcl.";
  return InputError.at(
    Place.ofOption("--hcl"),
    `CDKTF cannot write ${type} as HCL, as it has no package for it`,
    remedy,
  );
}

class GenericResource extends TerraformResource {
  readonly #args: Arguments;

  constructor(scope: Construct, id: string, terraformResourceType: string, config: Arguments) {
    const [meta, args] = split(config);
    super(scope, id, { terraformResourceType, ...meta });
    this.#args = args;
  }

  protected override synthesizeAttributes(): Arguments {
    return this.#args;
  }

  protected override synthesizeHclAttributes(): never {
    throw refuseHcl(this.terraformResourceType);
  }
}

class GenericDataSource extends TerraformDataSource {
  readonly #args: Arguments;

  constructor(scope: Construct, id: string, terraformResourceType: string, config: Arguments) {
    const [meta, args] = split(config);
    super(scope, id, { terraformResourceType, ...meta });
    this.#args = args;
  }

  protected override synthesizeAttributes(): Arguments {
    return this.#args;
  }

  protected override synthesizeHclAttributes(): never {
    throw refuseHcl(this.terraformResourceType);
  }
}

class GenericProvider extends TerraformProvider {
  readonly #args: Arguments;

  constructor(scope: Construct, id: string, { name, source, version }: Provider, config: Arguments) {
    super(scope, id, {
      terraformResourceType: name,
      terraformProviderSource: source,
      terraformGeneratorMetadata: { providerName: name, providerVersionConstraint: version },
    });
    this.#args = config;
  }

  override get alias(): string | undefined {
    return typeof this.#args.alias === "string" ? this.#args.alias : undefined;
  }

  protected override synthesizeAttributes(): Arguments {
    return this.#args;
  }

  protected override synthesizeHclAttributes(): never {
    throw refuseHcl(this.terraformResourceType);
  }
}
