import type { Network } from "../network.js";
import type { Instance } from "./instance.js";
import { element, fields } from "./query.js";
import { Refusal } from "./signature.js";

/** The routes that lead to the lab's instances, which moto does not know. The lab's network has one table for all. */
export class Routes {
  /** A route leads to a network interface, which a master's replacement inherits. */
  private readonly routes = new Map<string, { readonly table: string; readonly address: string }>();

  constructor(
    private readonly network: Network,
    private readonly instances: readonly Instance[],
  ) {}

  async create(table: string, range: string, { address }: Instance): Promise<void> {
    if (this.routes.has(range)) throw new Refusal(400, "RouteAlreadyExists");
    this.routes.set(range, { table, address });
    await this.network.route(range, address);
  }

  async delete(range: string): Promise<void> {
    if (!this.routes.delete(range)) throw new Refusal(400, "InvalidRoute.NotFound");
    await this.network.route(range, null);
  }

  async clear(): Promise<void> {
    for (const range of [...this.routes.keys()]) await this.delete(range);
  }

  /** Adds them to moto's answer to DescribeRouteTables. */
  addTo(answer: string): string {
    return [...this.routes].reduce((text, [destinationCidrBlock, { table, address }]) => {
      const instance = this.instances.find((each) => each.address === address && each.state !== "terminated");
      const target = instance ? fields({ instanceId: instance.id, state: "active" }) : fields({ state: "blackhole" });
      const route = element("item", fields({ destinationCidrBlock }), target);
      // An association names its table too, but inside that table's own element.
      return text.replace(new RegExp(`<routeTableId>${table}</routeTableId>.*?<routeSet>`, "s"), `$&${route}`);
    }, answer);
  }
}
