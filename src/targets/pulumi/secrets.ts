import * as pulumi from "@pulumi/pulumi";
import { InputError, Place } from "../../base/problems.js";
import { SECRET_SHAPE } from "../../graph/secrets.js";
import type { SecretInput } from "../../graph/value.js";
import { applyChecked } from "./apply.js";

/** From the project's configuration. It is a secret to Pulumi even if it was set without `--secret`. */
export function readSecret({ name, description }: SecretInput): pulumi.Output<string> {
  const place = Place.ofOption(name);
  const secret = new pulumi.Config().getSecret(name);
  if (secret === undefined) {
    const remedy = `Run pulumi config set --secret ${name}. ${description}`;
    throw InputError.at(place, "the stack's configuration lacks this secret", remedy);
  }
  return applyChecked(secret, (value) => {
    if (new RegExp(SECRET_SHAPE.pattern).test(value)) return value;
    throw InputError.at(place, "the value is empty, or has a character that no token has", SECRET_SHAPE.remedy);
  });
}
