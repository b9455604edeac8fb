import type { Applied, Plan } from "@skillberth/install";

/** For a folder that a pull took out of the lock, when nothing shows what it was filled from. */
const NO_ENTRY = { version: null, digest: null, source: null, agents: [], mode: null };

/** A plan, and what came of it, as `--json` prints it. `applied` is null for a dry run. */
export function planData(
  { scope, changes, unchanged, failures, cosigned, requests = [] }: Plan,
  applied: Applied | null,
): object {
  const skills = changes.map(({ before, after, placed, content, ...change }) => {
    const staged = applied?.skills.get(change.name);
    const { version, digest, source, agents, mode } =
      staged?.entry ?? after ?? before ?? placed ?? NO_ENTRY;
    return {
      ...change,
      version,
      digest,
      source,
      agents: after ? agents : [],
      mode,
      previous: before && { version: before.version, digest: before.digest },
      backup: staged?.backup ?? null,
      ...(content && {
        trust: content.decision.class,
        reason: content.decision.reason,
        signature: content.decision.signature,
        approved: content.approves,
        verdict: content.report.verdict,
        findings: content.report.findings,
        files: content.files,
        omitted: content.omitted,
        diagnostics: content.diagnostics,
      }),
    };
  });
  const failed = failures.map(({ decision, report, ...failure }) => ({
    ...failure,
    digest: decision?.digest,
    trust: decision?.class,
    signature: decision?.signature,
    verdict: report?.verdict,
  }));
  return {
    scope: scope.kind,
    dryRun: applied === null,
    skills,
    unchanged,
    cosigned: cosigned?.map(({ review: { name, digest, dependencyOf }, report }) => {
      return { name, digest, dependencyOf, verdict: report.verdict, findings: report.findings };
    }),
    refused: failed.filter(({ error }) => error.kind === "refused"),
    failed: failed.filter(({ error }) => error.kind !== "refused"),
    requests: requests.map(({ path, request: { name, digest } }) => ({ name, digest, path })),
  };
}
