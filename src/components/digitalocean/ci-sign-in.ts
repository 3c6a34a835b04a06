import type { CiSignIn } from "../cloud.js";
import { CLUSTER_TOKEN_INPUT } from "./names.js";

/** The API takes a token, and Spaces a key of its own, whose ID is no secret. */
export const ciSignIn: CiSignIn = {
  variable: (stage) => `DIGITALOCEAN_${stage}_SPACES_KEY`,
  identityIn: "SPACES_ACCESS_KEY_ID",
  secrets: (stage) => [
    { name: `DIGITALOCEAN_${stage}_SPACES_SECRET`, variable: "SPACES_SECRET_ACCESS_KEY", as: "value" },
    { name: `DIGITALOCEAN_${stage}_TOKEN`, variable: "DIGITALOCEAN_TOKEN", as: "value" },
  ],
  sensitiveInputs: [CLUSTER_TOKEN_INPUT],
};
