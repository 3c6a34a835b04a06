import { InputError, Place, Problems } from "../../../base/problems.js";
import type { CompatibleService } from "../../s3/operate/compatible.js";
import { spacesHost } from "../names.js";

// The Terraform provider's own variables, so that whoever can apply a cluster can operate it.

const TOKEN_VARIABLES = ["DIGITALOCEAN_TOKEN", "DIGITALOCEAN_ACCESS_TOKEN"];
/** The one field that the provider gives to the template in SPACES_ENDPOINT_URL. */
const REGION_FIELD = /\{\{\s*\.Region\s*\}\}/g;

export interface ApiSettings {
  readonly endpoint: URL;
  readonly token: string;
  /** The variable that gave the token. */
  readonly tokenVariable: string;
}

/** A value that was pasted, or read from a file, may end in a line break. */
function variable(name: string): string {
  return process.env[name]?.trim() ?? "";
}

export function apiSettings(cluster: string): ApiSettings {
  const tokenVariable = TOKEN_VARIABLES.find(variable);
  if (tokenVariable === undefined) {
    const remedy =
      "Set DIGITALOCEAN_TOKEN, as for Terraform. docs/reference/permissions.md lists the scopes that it needs.";
    throw InputError.at(Place.ofOption(cluster), "there is no token for DigitalOcean's API", remedy);
  }
  const written = variable("DIGITALOCEAN_API_URL") || "https://api.digitalocean.com";
  return { endpoint: urlIn("DIGITALOCEAN_API_URL", written), token: variable(tokenVariable), tokenVariable };
}

export function spacesSettings(region: string): CompatibleService {
  const problems = new Problems();
  const required = (name: string): string => {
    const remedy = "Set it from a Spaces access key with full access, as for Terraform.";
    if (!variable(name)) problems.error(Place.ofOption(name), "this is not set, and the store is in Spaces", remedy);
    return variable(name);
  };
  const credentials = {
    accessKeyId: required("SPACES_ACCESS_KEY_ID"),
    secretAccessKey: required("SPACES_SECRET_ACCESS_KEY"),
  };
  if (problems.list().length > 0) throw new InputError(problems.list());

  const written = variable("SPACES_ENDPOINT_URL").replace(REGION_FIELD, region) || spacesHost(region);
  const { origin, hostname } = urlIn("SPACES_ENDPOINT_URL", written);
  // Spaces takes the bucket's region from the host name, and the provider signs for this region whatever that is.
  return { endpoint: origin, region: "us-east-1", forcePathStyle: hostname !== spacesHost(region), credentials };
}

function urlIn(name: string, written: string): URL {
  const url = written.includes("://") ? written : `https://${written}`;
  if (/^https?:/i.test(url) && !url.includes("{") && URL.canParse(url)) return new URL(url);
  const remedy = "Correct it, or unset it to use DigitalOcean's own address.";
  throw InputError.at(Place.ofOption(name), `${JSON.stringify(written)} is not an http or https URL`, remedy);
}
