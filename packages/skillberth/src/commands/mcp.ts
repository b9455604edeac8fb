import { forgeTools, serveLibrary } from "@skillberth/mcp";
import type { Context, Outcome } from "../cli/command.js";
import { announce } from "../cli/hooks.js";
import { withLibrary } from "../cli/library.js";

/** Stdout belongs to the protocol, so the outcome comes only once the client has gone. */
export function run({ write = false }: { write?: boolean }, context: Context): Promise<Outcome> {
  if (context.interactive) context.note("Serving MCP on stdin and stdout. Ctrl-D ends it.");
  const onCreate = (payload: object): Promise<unknown> =>
    announce([{ name: "after_skill_create", payload }], context);
  return withLibrary(context, async (library) => {
    await serveLibrary(library, {
      input: process.stdin,
      output: process.stdout,
      write,
      onCreate,
      tools: write ? forgeTools(context.workspace, { dryRun: context.dryRun, onCreate }) : [],
    });
    return { data: {}, text: "" };
  });
}
