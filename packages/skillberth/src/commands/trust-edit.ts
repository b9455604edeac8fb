import { withFetch } from "@skillberth/review";
import {
  addTrust,
  exportReviews,
  removeTrust,
  revokeReviews,
  warningsOnRevoking,
} from "@skillberth/trust";
import { personAt, scopeFor } from "@skillberth/workspace";
import type { Context, Outcome } from "../cli/command.js";
import { oneLine, plural } from "../cli/terminal.js";

interface Input {
  sourceOrKey: string;
  class?: "gold" | "trusted";
  name?: string;
  global?: boolean;
}

const STILL_INSTALLED = "What is installed stays; `skillberth audit` shows what no longer stands.";

export async function add(input: Input, context: Context): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const details = { class: input.class, name: input.name, ...withFetch(context) };
  const scope = scopeFor(workspace, input.global);
  const change = await addTrust(workspace, scope, input.sourceOrKey, details);
  warn(change, context);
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
  const change = await removeTrust(workspace, scope, input.sourceOrKey, withFetch(context));
  warn(change, context);
  const done = `${dryRun ? "Would remove" : "Removed"} the ${change.kind} ${oneLine(change.value)} from ${context.display(change.file)}.`;
  return { data: { ...change, dryRun }, text: [done, STILL_INSTALLED] };
}

export async function revoke(
  { nameOrDigest, reason, global }: { nameOrDigest: string; reason?: string; global?: boolean },
  context: Context,
): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const scope = scopeFor(workspace, global);
  const options = { workspace, dryRun, reason, reviewer: personAt(workspace) ?? undefined };
  const reviews = await revokeReviews(scope, nameOrDigest, options);
  const warnings = await warningsOnRevoking(reviews, { ...withFetch(context), workspace, scope });
  warn({ warnings }, context);
  const lines = reviews.map(
    ({ name, digest, reviewer }) =>
      `${dryRun ? "Would revoke" : "Revoked"} the review of ${oneLine(name)} (${digest}) by ${oneLine(reviewer)}.`,
  );
  return { data: { reviews, warnings, dryRun }, text: [...lines, STILL_INSTALLED] };
}

function warn({ warnings = [] }: { warnings?: string[] }, context: Context): void {
  for (const warning of warnings) context.warn(warning);
}

export async function exportList(
  { output, global }: { output?: string; global?: boolean },
  context: Context,
): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const file = output === undefined ? undefined : context.resolve(output);
  const exported = await exportReviews(workspace, scopeFor(workspace, global), { file, dryRun });
  const [what, where] = [plural(exported.reviews.length, "review"), context.display(exported.file)];
  const text = exported.changed
    ? `${dryRun ? "Would write" : "Wrote"} ${what} to ${where}.`
    : `${where} is up to date, with ${what}.`;
  return { data: { ...exported, dryRun }, text };
}
