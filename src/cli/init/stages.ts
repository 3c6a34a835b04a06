import { Place, type Problems } from "../../base/problems.js";

export const STAGE_LABEL = "stage";
export const DEFAULT_STAGES = ["dev", "staging", "prod"] as const;

/** A step of a promotion: the clusters that have its name as their label. Its GitHub environment has that name too. */
export interface Stage {
  readonly name: string;
  /** Whether its clusters' stale instances are replaced after the apply. */
  readonly rolls: boolean;
}

export interface StageFlags {
  readonly stages?: readonly string[];
  /** True for every stage. */
  readonly roll?: string | true;
}

/** Such a name needs no escaping as a job's ID, an output, a variable's suffix, or in YAML, jq and an expression. */
const NAME = /^[a-z][a-z0-9]*(-[a-z0-9]+)*$/;

/** In the order of their turns. */
export function stagesOf({ stages = DEFAULT_STAGES, roll }: StageFlags, problems: Problems): Stage[] {
  const names = stages.flatMap(itemsOf);
  const rolling = roll === true ? names : roll === undefined ? [] : itemsOf(roll);
  names.forEach((name, index) => {
    const at = Place.ofOption("--stages");
    if (!NAME.test(name) || name.length > 63) {
      const remedy = "Use up to 63 lower-case letters, digits and hyphens, and begin with a letter.";
      problems.error(at, `${JSON.stringify(name)} cannot be a stage's name`, remedy);
    } else if (names.indexOf(name) < index) problems.error(at, `${name} is listed twice`, "List each stage once.");
  });
  for (const name of rolling.filter((each) => !names.includes(each))) {
    const remedy = `Name some of ${names.join(", ")}, or write --roll last and alone for all.`;
    problems.error(Place.ofOption("--roll"), `there is no stage ${JSON.stringify(name)}`, remedy);
  }
  return names.map((name) => ({ name, rolls: rolling.includes(name) }));
}

export function itemsOf(list: string): string[] {
  return list.split(",").map((item) => item.trim());
}
