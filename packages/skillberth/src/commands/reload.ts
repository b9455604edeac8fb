import { join } from "node:path";
import { applyReload, type Extension, planReload, type ReloadPlan } from "@skillberth/forge";
import type { SyncResult } from "@skillberth/library";
import { refused, type SkillberthError } from "@skillberth/schema";
import { scopesOf } from "@skillberth/workspace";
import type { Context, Outcome } from "../cli/command.js";
import { hostFor } from "../cli/hooks.js";
import { withLibrary } from "../cli/library.js";
import { ask } from "../cli/prompts.js";
import { oneLine, plural, style, table } from "../cli/terminal.js";
import { BUILT_IN_NAMES } from "../definitions/index.js";

interface Input {
  approve?: boolean;
  digest?: string[];
  reason?: string;
}

interface Row extends Pick<Extension, "kind" | "name" | "digest"> {
  scope: string;
  path: string;
  state: "ready" | "broken" | "awaiting-consent";
  offers: string[];
  problem: string | null;
}

export function run(input: Input, context: Context): Promise<Outcome> {
  return withLibrary(context, async (library) => reload(await library.sync(), input, context));
}

async function reload(
  { skills, added, updated, removed }: SyncResult,
  input: Input,
  context: Context,
): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const plans = scopesOf(workspace).map((scope) => planReload(workspace, scope));
  const skipped = plans.flatMap(({ scope, skipped }) =>
    skipped.map(({ file, reason }) => ({ path: join(scope.stateDir, file), reason })),
  );
  for (const { path, reason } of skipped)
    context.warn(`Skipped ${oneLine(context.display(path))}: ${reason}.`);

  const rows: Row[] = [];
  const awaiting: ReloadPlan[] = [];
  for (const plan of plans) {
    const allowed = !plan.needsConsent || (await consents(plan, input, context));
    if (!allowed) awaiting.push(plan);
    const options = { reserved: BUILT_IN_NAMES, reason: input.reason };
    const loaded =
      allowed && !dryRun ? await applyReload(workspace, hostFor(), plan, options) : null;
    rows.push(...rowsOf(plan, loaded));
  }

  const [handlers, hooks] = [only(rows, "handler"), only(rows, "hook")];
  const counts = {
    skills,
    handlers: only(rows, "handler", "ready").length,
    hooks: only(rows, "hook", "ready").length,
  };
  const digests = awaiting.map(({ tree }) => tree.digest);
  return {
    data: {
      skills,
      added,
      updated,
      removed,
      handlers,
      hooks,
      skipped,
      awaitingConsent: digests,
      dryRun,
    },
    text: [
      ...table(rows.map(cellsOf)),
      `${plural(skills, "skill")}, ${plural(counts.handlers, "handler")} and ${plural(counts.hooks, "hook")} are ready.`,
    ],
    problems: rows.some(({ state }) => state === "broken"),
    error: digests.length > 0 && !dryRun ? consentNeeded(digests, input) : undefined,
    events: digests.length > 0 ? [] : [{ name: "after_skill_reload", payload: counts }],
  };
}

/** Lists the very bytes that consent would cover, before any of them runs. */
async function consents(
  { scope, tree }: ReloadPlan,
  input: Input,
  context: Context,
): Promise<boolean> {
  const files = tree.files.map(({ path, sha256 }) => [
    oneLine(path),
    style.dim(sha256.slice(0, 12)),
  ]);
  context.note(
    [
      `New or changed code in ${oneLine(context.display(scope.stateDir))} (${tree.digest}):`,
      ...table(files, "  "),
    ].join("\n"),
  );
  if (context.dryRun) return false;
  if (input.approve) return input.digest?.includes(tree.digest) ?? true;
  return (
    context.interactive &&
    ask("It would run with all of your rights. Have you read it, and may it run?")
  );
}

function rowsOf({ scope, entries, previous }: ReloadPlan, loaded: Extension[] | null): Row[] {
  return entries.map(({ kind, name, file, digest, state }) => {
    const known = loaded ?? (state === "unchanged" ? previous?.extensions : []);
    const extension = known?.find((other) => other.file === file);
    const { operations = [], events = [], problem = null } = extension ?? {};
    return {
      kind,
      name,
      scope: scope.kind,
      path: join(scope.stateDir, file),
      digest,
      state: !extension ? "awaiting-consent" : problem === null ? "ready" : "broken",
      offers: [...operations.map((operation) => operation.name), ...events],
      problem,
    };
  });
}

function only(rows: readonly Row[], kind: Row["kind"], state?: Row["state"]): Row[] {
  return rows.filter((row) => row.kind === kind && row.state === (state ?? row.state));
}

function cellsOf({ kind, name, state, offers, problem }: Row): string[] {
  const colour = { ready: style.green, broken: style.red, "awaiting-consent": style.yellow }[state];
  return [kind, oneLine(name), colour(state), oneLine(problem ?? offers.join(", "))];
}

function consentNeeded(digests: readonly string[], { approve }: Input): SkillberthError {
  return refused(
    approve ? "digest-mismatch" : "consent-needed",
    approve
      ? "The handlers and hooks do not have the digest that you gave, so they will not run."
      : "New or changed handlers and hooks will not run until you consent.",
    `Read them, then run \`skillberth reload --approve --digest ${digests.join(" ")}\`.`,
  );
}
