import { PluginInfo } from "@pulumi/pulumi/proto/plugin_pb.js";
import { type IResourceProviderServer, ResourceProviderService } from "@pulumi/pulumi/proto/provider_grpc_pb.js";
import * as rpc from "@pulumi/pulumi/proto/provider_pb.js";
import { Empty } from "google-protobuf/google/protobuf/empty_pb.js";
import { Struct } from "google-protobuf/google/protobuf/struct_pb.js";
import { misfits, type Shape } from "../../targets/support/misfits.js";
import { type Plugin, serve } from "./grpc.js";

type Properties = ReturnType<Struct["toJavaScript"]>;

interface Declaration {
  readonly args: Shape;
  readonly attributes: ReadonlyMap<string, { readonly shape: Shape }>;
  readonly facts: { readonly pulumiToken?: string };
}

/** As the generator reads it. */
interface Sdk {
  modules(): string[];
  declaration(module: string): Declaration;
}

interface Live {
  readonly type: string;
  readonly name: string;
  readonly inputs: Properties;
}

/** Every secret that the stand-in makes starts with this. */
export const MADE_SECRET = "made-secret-";
export const KEYSTONE = "https://keystone.example.com/v3";

const LISTS: Properties = {
  allFixedIps: ["192.0.2.1"],
  serviceCatalogs: [
    { type: "compute", endpoints: [{ interface: "public", url: "https://nova.example.com" }] },
    {
      type: "identity",
      endpoints: [
        { interface: "admin", url: "https://admin.example.com" },
        { interface: "public", url: KEYSTONE },
      ],
    },
  ],
};

const letters = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, "");
const plain = (struct: Struct | undefined): Properties => struct?.toJavaScript() ?? {};

/**
 * Stands in for a plug-in, keeping its resources in memory. It refuses the tokens and inputs that its SDK does not
 * declare. It marks nothing as secret, so whatever the state conceals, the program asked for.
 */
export class DeclaredProvider {
  /** By ID, which is a number as a droplet's is. */
  readonly live = new Map<string, Live>();
  /** Every create, update and delete so far, each with its type and name. */
  readonly writes: string[] = [];
  readonly #declarations = new Map<string, Declaration>();

  constructor(private readonly sdk: Sdk) {}

  start(): Promise<Plugin> {
    return serve<IResourceProviderServer>(ResourceProviderService, {
      attach: () => new Empty(),
      cancel: () => new Empty(),
      getPluginInfo: () => new PluginInfo(),
      configure: () => new rpc.ConfigureResponse(),
      check: (request) =>
        new rpc.CheckResponse()
          .setInputs(request.getNews())
          .setFailuresList(this.#failures(request.getType(), plain(request.getNews()))),
      // With no opinion from the provider, the engine compares the old inputs with the new.
      diff: () => new rpc.DiffResponse(),
      invoke: (request) => {
        const [token, args] = [request.getTok(), plain(request.getArgs())];
        const response = new rpc.InvokeResponse().setFailuresList(this.#failures(token, args));
        return response.setReturn(this.#outputs(token, "found", args));
      },
      create: (request) => {
        const id = `${this.writes.length + 1}`;
        const properties = this.#write("create", id, request, plain(request.getProperties()));
        return new rpc.CreateResponse().setId(id).setProperties(properties);
      },
      update: (request) =>
        new rpc.UpdateResponse().setProperties(
          this.#write("update", request.getId(), request, plain(request.getNews())),
        ),
      read: (request) => {
        const [id, response] = [request.getId(), new rpc.ReadResponse()];
        const found = this.live.get(id);
        return found ? response.setId(id).setProperties(this.#outputs(found.type, id, found.inputs)) : response;
      },
      delete: (request) => {
        this.writes.push(`delete ${request.getType()} ${request.getName()}`);
        this.live.delete(request.getId());
        return new Empty();
      },
    });
  }

  #write(verb: string, id: string, request: rpc.CreateRequest | rpc.UpdateRequest, inputs: Properties): Struct {
    const [type, name] = [request.getType(), request.getName()];
    this.writes.push(`${verb} ${type} ${name}`);
    this.live.set(id, { type, name, inputs });
    return this.#outputs(type, id, inputs);
  }

  #declaration(token: string): Declaration {
    const known = this.#declarations.get(token);
    if (known) return known;
    const [, path = ""] = token.split(":");
    const module = this.sdk.modules().find((each) => letters(each) === letters(path.replace(/^index\//, "")));
    const found = module === undefined ? undefined : this.sdk.declaration(module);
    if (!found || (found.facts.pulumiToken ?? token) !== token) throw new Error(`The SDK has no ${token}`);
    this.#declarations.set(token, found);
    return found;
  }

  #failures(token: string, inputs: Properties): rpc.CheckFailure[] {
    return misfits(inputs, this.#declaration(token).args, token).map((each) => new rpc.CheckFailure().setReason(each));
  }

  /** The inputs, and for every other text a value that says where it came from. */
  #outputs(token: string, id: string, inputs: Properties): Struct {
    const computed = [...this.#declaration(token).attributes].flatMap(([name, { shape }]) => {
      if (name in LISTS) return [[name, LISTS[name]]];
      if (shape.kind !== "string") return [];
      return [[name, /^secret/.test(name) ? MADE_SECRET + id : `${id}.${name}`]];
    });
    return Struct.fromJavaScript({ ...Object.fromEntries(computed), ...inputs, id });
  }
}
