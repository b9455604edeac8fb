import { type Cleared, type Operation, openHandler, runOperation } from "@skillberth/forge";
import type { CommandDefinition, Context, Outcome } from "./command.js";
import { createContext } from "./context.js";
import { hostFor } from "./hooks.js";
import { camelCase } from "./program.js";
import { oneLine, table } from "./terminal.js";

type Input = { args: string[] } & Record<string, string | boolean | undefined>;

/** A handler as a command like any other, or null if there is none of that name. */
export function handlerCommand(name: string): CommandDefinition | null {
  const handler = openHandler(createContext({}).workspace, name);
  if (!handler) return null;
  const { description, operations } = handler.extension;
  const help = async () => ({ run: () => helpFor(handler) });
  return {
    name,
    summary: sentence(description),
    subcommands: [
      ...operations.map((operation) => operationCommand(handler, operation)),
      { name: "help", summary: "List the operations", load: help },
    ],
  };
}

function operationCommand(handler: Cleared, operation: Operation): CommandDefinition {
  return {
    name: operation.name,
    summary: sentence(operation.description),
    arguments: [{ syntax: "[args...]", description: "handed to the operation" }],
    options: operation.options.map(({ name, type, description }) => ({
      flags: type === "string" ? `--${name} <value>` : `--${name}`,
      description: oneLine(description),
    })),
    load: async () => ({
      run: (input: Input, context) => operate(handler, operation, input, context),
    }),
  };
}

async function operate(
  handler: Cleared,
  { name: operation, options: declared }: Operation,
  input: Input,
  { workspace, json, dryRun }: Context,
): Promise<Outcome> {
  const called = { handler: handler.extension.name, operation };
  // A handler could write anything, so a dry run does not start it.
  if (dryRun)
    return { data: { ...called, dryRun }, text: `Would run ${called.handler} ${operation}.` };

  const options = Object.fromEntries(declared.map(({ name }) => [name, input[camelCase(name)]]));
  const host = hostFor([0, json ? 2 : 1, 2]);
  const result = await runOperation(workspace, host, handler, operation, {
    args: input.args,
    options,
  });
  const text = typeof result === "string" ? result : JSON.stringify(result, null, 2);
  return { data: { ...called, result }, text: result === null ? "" : text };
}

function helpFor({ extension: { name, description, operations } }: Cleared): Outcome {
  const rows = operations.flatMap((operation) => [
    [operation.name, oneLine(operation.description)],
    ...operation.options.map((option) => [`  --${option.name}`, oneLine(option.description)]),
  ]);
  return {
    data: { handler: name, description, operations },
    text: [
      `Usage: skillberth ${name} <operation> [args...]`,
      ...(description ? ["", description] : []),
      "",
      "Operations:",
      ...table(rows, "  "),
    ],
  };
}

/** Help adds the full stop itself. */
function sentence(text: string): string {
  return oneLine(text).replace(/\.$/, "");
}
