import type * as pulumi from "@pulumi/pulumi";
import { InputError } from "../../base/problems.js";

/**
 * No program can catch a user's mistake that is found while it deploys, and Pulumi prints it. So it loses its stack,
 * which is noise, and which Node 20 takes most of a minute to colour when it has a frame of Pulumi's `apply`.
 */
export function withoutStack<Mistake extends Error>(error: Mistake): Mistake {
  error.stack = undefined;
  return error;
}

/** `apply`, for a step that may find a user's mistake. */
export function applyChecked<T, U>(output: pulumi.Output<T>, step: (known: T) => U | Promise<U>): pulumi.Output<U> {
  return output.apply(async (known) => {
    try {
      return await step(known);
    } catch (error) {
      throw error instanceof InputError ? withoutStack(error) : error;
    }
  });
}
