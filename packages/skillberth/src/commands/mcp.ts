import { retireSkill } from "@skillberth/forge";
import { forgeTools, serveLibrary } from "@skillberth/mcp";
import type { Context, Outcome } from "../cli/command.js";
import { announce } from "../cli/hooks.js";
import { withLibrary } from "../cli/library.js";

/** Stdout belongs to the protocol, so the outcome comes only once the client has gone. */
export function run({ write = false }: { write?: boolean }, context: Context): Promise<Outcome> {
  const { workspace, dryRun } = context;
  if (context.interactive) context.note("Serving MCP on stdin and stdout. Ctrl-D ends it.");
  const onCreate = (payload: object): Promise<unknown> =>
    announce([{ name: "after_skill_create", payload }], context);
  return withLibrary(context, async (library) => {
    await serveLibrary(library, {
      input: process.stdin,
      output: process.stdout,
      write,
      archive: (name) => retireSkill(workspace, { name, dryRun, scoredBy: "agent" }),
      onCreate,
      tools: write ? forgeTools(workspace, { dryRun, onCreate }) : [],
    });
    return { data: {}, text: "" };
  });
}
