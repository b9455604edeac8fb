import { addTrust, removeTrust, revokeReviews } from "@skillberth/trust";
import { scopeFor } from "@skillberth/workspace";
import type { Context, Outcome } from "../cli/command.js";
import { oneLine } from "../cli/terminal.js";

interface Input {
  sourceOrKey: string;
  class?: "gold" | "trusted";
  name?: string;
  global?: boolean;
}

const STILL_INSTALLED = "What is installed stays; `skillberth audit` shows what no longer stands.";

export async function add(input: Input, context: Context): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const details = { class: input.class, name: input.name, dryRun };
  const scope = scopeFor(workspace, input.global);
  const change = await addTrust(workspace, scope, input.sourceOrKey, details);
  const [what, file] = [
    `the ${change.kind} ${oneLine(change.value)}`,
    context.display(change.file),
  ];
  const text = change.changed
    ? `${dryRun ? "Would add" : "Added"} ${what} to ${file}.`
    : `${file} already has ${what}.`;
  return { data: { ...change, dryRun }, text };
}

export async function remove(input: Input, context: Context): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const scope = scopeFor(workspace, input.global);
  const change = await removeTrust(workspace, scope, input.sourceOrKey, { dryRun });
  const done = `${dryRun ? "Would remove" : "Removed"} the ${change.kind} ${oneLine(change.value)} from ${context.display(change.file)}.`;
  return { data: { ...change, dryRun }, text: [done, STILL_INSTALLED] };
}

export async function revoke(
  { nameOrDigest, global }: { nameOrDigest: string; global?: boolean },
  { workspace, dryRun }: Context,
): Promise<Outcome> {
  const reviews = await revokeReviews(scopeFor(workspace, global), nameOrDigest, { dryRun });
  const lines = reviews.map(
    ({ name, digest }) =>
      `${dryRun ? "Would revoke" : "Revoked"} the review of ${oneLine(name)} (${digest}).`,
  );
  return { data: { reviews, dryRun }, text: [...lines, STILL_INSTALLED] };
}
