import { startBoard } from "@skillberth/board";
import type { Context, Outcome } from "../cli/command.js";
import { announce } from "../cli/hooks.js";

export async function run(input: { port?: number }, context: Context): Promise<Outcome> {
  const { url, port, close } = await startBoard(context.workspace, {
    port: input.port,
    dryRun: context.dryRun,
    onEvents: (events) => announce(events, context),
    onWarning: context.warn,
  });
  const stopped = new Promise((resolve) => {
    process.once("SIGINT", resolve).once("SIGTERM", resolve);
  });
  if (!context.json) context.note("The board runs until you press Ctrl+C. Open:");
  return { data: { url, port }, text: url, running: stopped.then(close) };
}
