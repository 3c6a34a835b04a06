type Values = string | readonly string[];

export interface Statement {
  readonly Effect: "Allow" | "Deny";
  readonly Principal?: unknown;
  readonly Action: Values;
  readonly Resource: Values;
  readonly Condition?: Readonly<Record<string, Readonly<Record<string, Values>>>>;
}

export interface Access {
  readonly action: string;
  readonly resource: string;
  /** The values of condition keys. */
  readonly context: Readonly<Record<string, string>>;
}

/** Throws unless the caller may do that, to a resource with those tags and in a request with those condition keys. */
export type Authorize = (action: string, resource: string, tags?: Access["context"], keys?: Access["context"]) => void;

type Operator = (actual: string | undefined, wanted: readonly string[]) => boolean;

const equals: Operator = (actual, wanted) => actual !== undefined && wanted.includes(actual);
const like: Operator = (actual, wanted) => actual !== undefined && wanted.some((pattern) => matches(pattern, actual));

const operators: Readonly<Record<string, Operator>> = {
  Bool: equals,
  StringEquals: equals,
  StringLike: like,
  ArnLike: like,
  StringNotEquals: (actual, wanted) => !equals(actual, wanted),
  ArnNotLike: (actual, wanted) => !like(actual, wanted),
  Null: (actual, wanted) => wanted.includes(String(actual === undefined)),
};

/** IAM's decision within one account: some statement allows it, and none denies it. What it cannot judge, it throws. */
export function permits(statements: readonly Statement[], access: Access): boolean {
  const effects = statements.filter((statement) => applies(statement, access)).map(({ Effect }) => Effect);
  return effects.includes("Allow") && !effects.includes("Deny");
}

function applies(statement: Statement, { action, resource, context }: Access): boolean {
  const { Action, Resource, Principal = "*", Condition = {} } = statement;
  if (!Action || !Resource || Principal !== "*") throw new Error(`The lab cannot judge ${JSON.stringify(statement)}`);
  return (
    like(action, [Action].flat()) &&
    like(resource, [Resource].flat()) &&
    Object.entries(Condition).every(([name, tests]) => {
      const operator = operators[name];
      if (!operator) throw new Error(`The lab does not know the condition ${name}`);
      return Object.entries(tests).every(([key, wanted]) => operator(context[key], [wanted].flat()));
    })
  );
}

function matches(pattern: string, text: string): boolean {
  const source = pattern.replace(/\W/g, (mark) => ({ "*": ".*", "?": "." })[mark] ?? `\\${mark}`);
  return new RegExp(`^${source}$`).test(text);
}
