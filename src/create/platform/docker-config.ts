import * as z from "zod";
import { parseJson } from "../../base/json.js";
import type { Problems } from "../../base/problems.js";
import { startOf } from "../../manifest/parse.js";
import type { TextFile } from "./files.js";

const filled = z.string().min(1);
const login = z.union([z.object({ auth: filled }), z.object({ username: filled, password: filled })]);
const config = z.object({ auths: z.record(z.string(), z.unknown()) });

/** Checks that machines could log in with this file. No message repeats any of it, as a parser's own would. */
export function checkDockerConfig({ name, text }: TextFile, problems: Problems): void {
  const refuse = (message: string): void =>
    problems.error(
      startOf(name),
      message,
      'Give a file like {"auths": {"REGISTRY": {"username": "NAME", "password": "TOKEN"}}}. Machines have no credential helper.',
    );
  const value = parseJson(text);
  if (value === undefined) {
    refuse("the Docker configuration is not JSON");
    return;
  }
  const logins = Object.values(config.safeParse(value).data?.auths ?? {});
  const lacking = logins.findIndex((entry) => !login.safeParse(entry).success);
  if (logins.length === 0) refuse("the Docker configuration has no registry under auths");
  else if (lacking >= 0) refuse(`entry ${lacking + 1} of auths has neither auth nor a username and password`);
}
