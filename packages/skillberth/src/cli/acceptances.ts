// Acceptances in words, for every format.
import type { Acceptance, WeighedFinding, WeighedReport } from "@skillberth/trust";
import type { Verdict } from "@skillberth/vet";

export function describeAcceptance({ by, date, expires, reason }: Acceptance): string {
  const until = expires ? `, until ${expires}` : "";
  return `Accepted by ${by} on ${date.slice(0, 10)}${until}: "${reason}"`;
}

/** Who accepted a finding and why, or why that does not count. Empty for most. */
export function remarksOn({ accepted = [], notAccepted }: WeighedFinding): string[] {
  return notAccepted ? [`Not accepted: ${notAccepted}.`] : accepted.map(describeAcceptance);
}

export function unusedWarnings(
  name: string,
  { unusedAcceptances }: Pick<WeighedReport, "unusedAcceptances">,
): string[] {
  const warnings = unusedAcceptances.map(
    ({ by, rule, file }) =>
      `${name}: the acceptance of ${rule} in ${file}, by ${by}, matches nothing. Approve the present bytes to retire it.`,
  );
  return [...new Set(warnings)];
}

/** The verdict on what is still open. It is no plain pass where findings were accepted. */
export function verdictLabel({
  verdict,
  openVerdict,
}: Pick<WeighedReport, "verdict" | "openVerdict">): Verdict | "accepted" {
  return verdict !== "pass" && openVerdict === "pass" ? "accepted" : openVerdict;
}
