import { defaultProvider } from "@aws-sdk/credential-provider-node";
import { InputError, Place } from "../../../base/problems.js";
import { causeOf } from "../../../operate/cause.js";
import { requestHandler } from "../../s3/operate/request-handler.js";

const DENIED = /^(AccessDenied|UnauthorizedOperation)/;
const SIGNED_OUT = /^(ExpiredToken|RequestExpired|AuthFailure|InvalidClientTokenId|CredentialsProviderError)/;

export { requestHandler };

/** The SDK's usual credentials. Left to itself, it would fetch those of single sign-on without the proxy. */
export function ownCredentials(): ReturnType<typeof defaultProvider> {
  return defaultProvider({ clientConfig: { requestHandler } });
}

/** The SDK backs off between attempts. Its default of three is too few in an account that is being throttled. */
export const MAX_ATTEMPTS = 8;

/** Runs the requests of one IAM action, such as `ec2:CreateTags`, and turns a failure into an `InputError`. */
export type Call = <T>(action: string, send: () => Promise<T>) => Promise<T>;

export function callsAs(caller: string, cluster: string): Call {
  return async (action, send) => {
    try {
      return await send();
    } catch (error) {
      throw InputError.at(
        Place.ofOption(cluster),
        `${action} failed: ${causeOf(error)}`,
        remedyFor(action, error, caller),
      );
    }
  };
}

export function isDenied(error: unknown): boolean {
  return error instanceof Error && DENIED.test(error.name);
}

export function remedyFor(action: string, error: unknown, caller?: string): string {
  const code = error instanceof Error ? error.name : "";
  if (isDenied(error)) {
    return `${caller ? `${caller} needs` : "You need"} ${action}. docs/reference/permissions.md lists what each command needs.`;
  }
  return SIGNED_OUT.test(code)
    ? "Renew your credentials, and run the command again."
    : "Run the command again. It resumes where it stopped.";
}

/** For `catch`: turns an error with this code into undefined. */
export function ignoring(code: string): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof Error && error.name === code) return undefined;
    throw error;
  };
}
