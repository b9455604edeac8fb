import { withFetch } from "@skillberth/review";
import { hasExpired, loadPolicy, type Policy } from "@skillberth/trust";
import { loadConfig, scopeFor } from "@skillberth/workspace";
import { citationText, describeBan, policyPlace } from "../cli/citation.js";
import type { Context, Outcome } from "../cli/command.js";
import { oneLine, plural, style, table } from "../cli/terminal.js";

type Overruled = Policy["sources"][number]["overruled"];

export async function run(
  { global, offline }: { global?: boolean; offline?: boolean },
  context: Context,
): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const scope = scopeFor(workspace, global);
  const config = loadConfig(workspace, scope);
  const policy = await loadPolicy(
    workspace,
    scope,
    withFetch({ workspace, offline, dryRun }, config),
  );
  for (const warning of policy.warnings) context.warn(warning);

  const layers = policy.layers.map(({ kind, file }) => ({ kind, file }));
  return { data: { ...policy, layers }, text: () => describe(policy, context) };
}

function describe(policy: Policy, context: Context): string[] {
  const now = context.workspace.now();
  const section = (title: string, rows: string[][]): string[] =>
    rows.length > 0 ? [style.bold(title), ...table(rows, "  ")] : [];
  const voided = (overruled: Overruled): string =>
    overruled ? style.yellow(`does not count: ${oneLine(overruled.message)}`) : "";
  const { deny, load, requireSignature, approvalForbidden } = policy;
  const settings = [
    ["a signature is required", requireSignature],
    ...(policy.requireGuard ?? []).map(
      ({ value, cite }) => [`the guard is required for ${value}`, cite] as const,
    ),
    ...(policy.fixed ?? []).map(
      ({ value, cite }) => [`no other layer may add ${value}`, cite] as const,
    ),
    ...(policy.quorums ?? []).map(
      ({ required, cite }) => [`${plural(required, "approver")} must sign a review`, cite] as const,
    ),
    ...(policy.waitingTimes ?? []).map(({ days, except, cite }) => {
      const spared = except.length > 0 ? `, except from ${oneLine(except.join(", "))}` : "";
      return [`what is new waits ${plural(days, "day")}${spared}`, cite] as const;
    }),
    ["own skills must be reviewed too", policy.reviewOwnSkills],
    ["untrusted skills cannot be approved", approvalForbidden?.cite],
    ["unmanaged skills are not served", load.denyUnmanaged],
    ["drifted skills are not served", load.denyDrifted],
    ...Object.entries(deny).flatMap(([kind, denials]) =>
      denials.map(({ value, cite }) => [`denied ${kind}: ${oneLine(value)}`, cite] as const),
    ),
  ] as const;

  return [
    ...section(
      "Layers",
      policy.layers.map(({ kind, file }) => [kind, policyPlace(file, context)]),
    ),
    ...section(
      "Trusted sources",
      policy.sources.map(({ id, subpath, cite, overruled }) => [
        oneLine(subpath ? `${id}/${subpath}` : id),
        cite.layer,
        voided(overruled),
      ]),
    ),
    ...section(
      "Keys",
      policy.keys.map((rule) => [
        rule.key,
        rule.class,
        oneLine(rule.name ?? ""),
        rule.cite.layer,
        voided(rule.overruled),
      ]),
    ),
    ...section(
      "Approvers",
      (policy.approvers ?? []).map(({ name, fingerprint, cite, overruled }) => [
        oneLine(name),
        fingerprint,
        cite.layer,
        voided(overruled),
      ]),
    ),
    ...section(
      "Reviews",
      policy.reviews.map(({ review, cite, overruled, cannotAdmit }) => [
        oneLine(review.name),
        review.digest.slice(0, 19),
        oneLine(review.reviewer),
        review.date.slice(0, 10),
        cite.layer,
        hasExpired(review, now) ? style.yellow("expired") : voided(overruled ?? cannotAdmit),
      ]),
    ),
    ...section(
      "Revocations",
      (policy.revocations ?? []).map(({ revocation, cite }) => [
        oneLine(revocation.name),
        revocation.digest.slice(0, 19),
        oneLine(revocation.reviewer ?? ""),
        revocation.date.slice(0, 10),
        cite.layer,
        style.dim(oneLine(revocation.reason ?? "")),
      ]),
    ),
    ...section(
      "Bans",
      policy.bans.map(({ entry, cite }) => [
        cite.layer,
        `${describeBan(entry)}  ${style.dim(oneLine(entry.reason ?? ""))}`,
      ]),
    ),
    ...section(
      "Restrictions",
      settings.flatMap(([what, cite]) => (cite ? [[what, citationText(cite, context)]] : [])),
    ),
    ...section(
      "Team rules",
      policy.teamRules.map(({ id, severity, message }) => [id, severity, oneLine(message)]),
    ),
  ];
}
