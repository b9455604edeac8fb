import { subscribe } from "node:diagnostics_channel";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type SkillberthError, systemCode } from "@skillberth/schema";
import type { ThreadReport } from "@skillberth/workspace";
import { type Command, CommanderError } from "commander";
import { BUILT_IN_NAMES } from "../definitions/index.js";
import type { CommandDefinition, Context } from "./command.js";
import { createContext } from "./context.js";
import { releaseGuardSwitches } from "./guard-switches.js";
import { announce } from "./hooks.js";
import { misuse } from "./misuse.js";
import { buildProgram, type Dispatch } from "./program.js";
import { reportFailure, reportOutcome } from "./report.js";
import { leaveGrammarsUnoptimised } from "./tuning.js";

/** Runs one command line and returns its exit status. */
export async function main(argv: readonly string[]): Promise<number> {
  // `skillberth list | head` is not a failure.
  process.stdout.on("error", (error) => {
    if (systemCode(error) !== "EPIPE") throw error;
  });

  leaveGrammarsUnoptimised();

  let status = 0;
  const dispatch: Dispatch = async (definition, input) => {
    const context = createContext(definition.writesNothing ? { ...input, dryRun: true } : input);
    const command = await definition.load?.();
    if (!command) return;
    warnOfThreadFaults(context);
    if (!context.dryRun) await settleInterruptedWork(context);
    const outcome = await command.run(input as never, context);
    // People read the outcome before its hooks' output; the JSON document has to hold both.
    if (!context.json) status = reportOutcome(outcome, false);
    await releaseGuardSwitches(definition.name, context);
    const hooks = await announce(outcome.events, context);
    if (hooks.length > 0) outcome.data = { ...outcome.data, hookRuns: hooks };
    if (context.json) status = reportOutcome(outcome, true);
    await outcome.running;
  };

  let program: Command | undefined;
  try {
    const listsAll = asksForAllCommands(argv);
    const handler = await handlerNamedIn(argv);
    program = buildProgram(dispatch, { handler, listsAll, first: argv[0] });
    await program.parseAsync(listsAll ? ["--help"] : argv, { from: "user" });
    return status;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    // Parsing may be what failed, so the flag is looked for directly.
    const json = argv
      .slice(0, argv.includes("--") ? argv.indexOf("--") : undefined)
      .includes("--json");
    return reportFailure(
      error instanceof CommanderError ? usageError(error, argv, program) : error,
      json,
    );
  }
}

/** The folder exists only during or after an interrupted change, so this is usually one look. */
async function settleInterruptedWork({ workspace, warn, display }: Context): Promise<void> {
  if (!existsSync(join(workspace.user.stateDir, "journals"))) return;
  const { recover, scopesOf } = await import("@skillberth/workspace");
  await recover(workspace, scopesOf(workspace), {
    onRescued: ({ path, keptAt }) =>
      warn(
        `An interrupted command was undone. ${display(path)} had changed since, so what would have been lost is in ${display(keptAt)}.`,
      ),
  });
}

function warnOfThreadFaults({ warn }: Context): void {
  subscribe("skillberth:thread:closed", (report) => {
    const { fault } = report as ThreadReport;
    if (fault) warn(`A thread failed, so the main one did its work: ${fault.message}`);
  });
}

/** It is no option of the program's, or `skillberth --all remove` would hand it to the command. */
function asksForAllCommands(argv: readonly string[]): boolean {
  const namesCommand = argv.some((word) => word !== "help" && !word.startsWith("-"));
  const asksForHelp = argv.some((word) => ["help", "--help", "-h"].includes(word));
  return asksForHelp && !namesCommand && argv.includes("--all");
}

/** Handlers are looked for only when no built-in command is named, so they slow none down. */
async function handlerNamedIn(argv: readonly string[]): Promise<CommandDefinition | null> {
  const [first, second] = argv.filter((word) => !word.startsWith("-"));
  const name = first === "help" ? second : first;
  if (name === undefined || BUILT_IN_NAMES.has(name)) return null;
  return (await import("./handler.js")).handlerCommand(name);
}

function usageError(
  { code, message }: CommanderError,
  argv: readonly string[],
  program?: Command,
): SkillberthError {
  const words = ["skillberth"];
  let command = program;
  for (const word of argv.filter((word) => !word.startsWith("-"))) {
    command = command?.commands.find((one) => [one.name(), ...one.aliases()].includes(word));
    if (command) words.push(word);
  }
  return misuse(
    code === "commander.help"
      ? "A command is needed."
      : message.replace(/^error: /, "").replace("\n", " "),
    `See \`${words.join(" ")} --help\`.`,
  );
}
