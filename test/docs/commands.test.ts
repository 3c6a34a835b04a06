import { type Command, CommanderError } from "commander";
import { expect, test } from "vitest";
import { createProgram } from "../../src/cli/program.js";
import { commandReference, leafCommands } from "./commands.js";
import { commandsIn, PAGES, tokensOf, transcript } from "./markdown.js";

/** Flags of other programs, which the manual names on their own. */
const OTHER_FLAGS = ["--refresh", "--minimal-action"];

/** Prose may name a command without its arguments, or a group of commands. */
const INCOMPLETE = ["missingArgument", "missingMandatoryOptionValue", "optionMissingArgument", "help"];

const withDescendants = (command: Command): Command[] => [command, ...command.commands.flatMap(withDescendants)];

const FLAGS = withDescendants(createProgram())
  .flatMap(({ options }) => options.map(({ long }) => long))
  .concat("--help", OTHER_FLAGS);

/** What the real command line has against these words, which it parses but does not run. */
function objections([, ...words]: string[], excused: string[] = []): string[] {
  const program = createProgram();
  for (const command of leafCommands(program)) command.action(() => {});
  for (const command of withDescendants(program)) {
    command.exitOverride().configureOutput({ writeOut: () => {}, writeErr: () => {} });
  }
  try {
    program.parse(words, { from: "user" });
    return [];
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0 || excused.includes(error.code.replace("commander.", ""))) return [];
    return [`keelson ${words.join(" ")}: ${error.message}`];
  }
}

const keelsonCommands = (script: string): string[][] => commandsIn(script).filter(([name]) => name === "keelson");

test("docs/reference/commands.md is current", async () => {
  await expect(commandReference()).toMatchFileSnapshot("../../docs/reference/commands.md");
});

test.each(PAGES)("the commands and flags in %s exist", (page) => {
  const scripts = tokensOf(page, "code").flatMap(({ lang = "", text }) => {
    if (lang === "console") return transcript(text).map(({ script }) => script);
    return /^(sh\b|$)/.test(lang) ? text : [];
  });
  const spans = tokensOf(page, "codespan").map(({ text }) => text);
  const inBlocks = scripts.flatMap(keelsonCommands).flatMap((words) => objections(words));
  const inProse = spans
    .filter((span) => /^(npx )?keelson /.test(span))
    .flatMap(keelsonCommands)
    .flatMap((words) => objections(words, INCOMPLETE));
  const unknownFlags = spans
    .filter((span) => span.startsWith("--"))
    .flatMap((span) => span.match(/(?<!\S)--[a-z-]+(?=[ =]|$)/g) ?? [])
    .filter((flag) => !FLAGS.includes(flag));
  expect([...inBlocks, ...inProse, ...unknownFlags]).toEqual([]);
});

test.each([
  ["keelson status prod --wiat", /unknown option/],
  ["npx keelson get clutsers", /unknown command/],
  ["true && keelson diff \\\n  -o xml", /Allowed choices/],
  ["keelson status", /missing required argument/],
])("%j would be caught", (script, objection) => {
  expect(keelsonCommands(script).flatMap((words) => objections(words))).toEqual([expect.stringMatching(objection)]);
});
