import * as pulumi from "@pulumi/pulumi";
import { InputError, Place } from "../../base/problems.js";
import { SECRET_SHAPE } from "../../graph/secrets.js";
import type { SecretInput } from "../../graph/value.js";
import { withoutStack } from "./apply.js";

/** From the project's configuration. It is a secret to Pulumi even if it was set without `--secret`. */
export function readSecret({ name, description }: SecretInput): pulumi.Output<string> {
  const place = Place.ofOption(name);
  // As plain text, so that a bad one stops the program before it registers a resource.
  const secret = new pulumi.Config().get(name);
  if (secret === undefined) {
    const remedy = `Run pulumi config set --secret ${name}. ${description}`;
    throw withoutStack(InputError.at(place, "the stack's configuration lacks this secret", remedy));
  }
  if (new RegExp(SECRET_SHAPE.pattern).test(secret)) return pulumi.secret(secret);
  const message = "the value is empty, or has a character that no token has";
  throw withoutStack(InputError.at(place, message, SECRET_SHAPE.remedy));
}
