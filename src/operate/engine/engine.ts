import type { Blocker } from "../roll/environment.js";

/** What an apply may do to standalone machines, which it knows by name. */
export interface Allowance {
  /** It may create these. */
  readonly missing: readonly string[];
  /** It may replace these, since they serve nothing. An engine does so to a machine whose creation it did not finish. */
  readonly expendable: readonly string[];
  /** An earlier apply created these, and may have stopped before it attached their volumes or published their addresses. */
  readonly unfinished: readonly string[];
}

/** Terraform, or whatever else deployed the cluster. Only it may make a machine, or its state would be wrong. */
export interface Engine {
  /** Why it could not apply, or would do more than is allowed. Changes nothing. */
  blockers(allowance: Allowance): Promise<Blocker[]>;
  /** Throws unless an apply can be expected to work. Call it before each machine is disrupted. */
  confirm(allowance: Allowance): Promise<void>;
  apply(allowance: Allowance): Promise<void>;
}

/** The engine's progress is for standard error, like Keelson's own. It may ask the user a question. */
export const ON_STDERR = { stdio: ["inherit", 2, 2] as ["inherit", 2, 2] };
