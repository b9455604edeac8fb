import { SkillberthError, systemCode } from "@skillberth/schema";
import { CommanderError } from "commander";
import { createContext } from "./context.js";
import { buildProgram } from "./program.js";
import { reportFailure, reportOutcome } from "./report.js";

/** Runs one command line and returns its exit status. */
export async function main(argv: readonly string[]): Promise<number> {
  // `skillberth list | head` is not a failure.
  process.stdout.on("error", (error) => {
    if (systemCode(error) !== "EPIPE") throw error;
  });

  let status = 0;
  const program = buildProgram(async (definition, input) => {
    const context = createContext(input);
    const command = await definition.load?.();
    if (!command) return;
    const outcome = await command.run(input as never, context);
    status = reportOutcome(outcome, context.json);
    await outcome.running;
  });

  try {
    await program.parseAsync(argv, { from: "user" });
    return status;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    // Parsing may be what failed, so the flag is looked for directly.
    const json = argv
      .slice(0, argv.includes("--") ? argv.indexOf("--") : undefined)
      .includes("--json");
    return reportFailure(error instanceof CommanderError ? usageError(error, argv) : error, json);
  }
}

function usageError({ code, message }: CommanderError, argv: readonly string[]): SkillberthError {
  const name = argv.find((word) => !word.startsWith("-"));
  const command = name === undefined || code === "commander.unknownCommand" ? "" : ` ${name}`;
  return new SkillberthError({
    kind: "usage",
    code: "usage",
    message:
      code === "commander.help"
        ? "A command is needed."
        : message.replace(/^error: /, "").replace("\n", " "),
    hint: `See \`skillberth${command} --help\`.`,
  });
}
