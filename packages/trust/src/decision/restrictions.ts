// What can still stop a skill that has a class.
import { domainToASCII } from "node:url";
import type { Capability, Finding } from "@skillberth/vet";
import type { Policy } from "../policy/model.js";
import { acceptancesOf } from "../reviews/acceptances.js";
import { type Step, type Subject, step } from "./model.js";

/** One failed step for each denial that the skill meets. */
export function checkDenials({ deny }: Policy, { report }: Subject): Step[] {
  const using = (found: Capability | undefined): string | undefined =>
    found && `it has the denied capability ${found.kind}:${found.value} (${fileAndLine(found)})`;
  const hits = [
    ...deny.capabilities.map(({ value, cite }) => ({
      cite,
      message: using(report.capabilities.find((one) => isCapability(value, one))),
    })),
    ...deny.hosts.map(({ value, cite }) => ({
      cite,
      message: using(report.capabilities.find((one) => isCapability(`host:${value}`, one))),
    })),
    ...deny.coverage.map(({ value, cite }) => {
      const gap = report.coverage.find(({ state }) => state === value);
      return { cite, message: gap && `its file ${gap.file} is ${value} to vetting: ${gap.reason}` };
    }),
  ];
  const failed = hits.flatMap(({ message, cite }) =>
    message ? step("deny", "fail", message, cite) : [],
  );
  if (failed.length > 0) return failed;
  const message = hits.length > 0 ? "it has nothing that the policy denies" : "nothing is denied";
  return [step("deny", "pass", message)];
}

/** The blocking findings that no current review of this skill, in any version, accepts. */
export function unacceptedFindings(
  policy: Policy,
  { name, tree, report }: Subject,
  now: Date,
): Finding[] {
  const blocking = report.findings.filter(({ severity }) => severity === "block");
  if (blocking.length === 0) return [];
  const accepting = acceptancesOf(policy, { name, digest: tree.digest }, now);
  return blocking.filter((finding) => accepting(finding).length === 0);
}

export function fileAndLine({ file, line }: { file: string; line: number }): string {
  return `${file}:${line}`;
}

function isCapability(denied: string, { kind, value }: Capability): boolean {
  if (denied === kind) return true;
  if (!denied.startsWith(`${kind}:`)) return false;
  const pattern = denied.slice(kind.length + 1).toLowerCase();
  if (kind !== "host") return matchesWildcards(pattern, value.toLowerCase());
  const [host, banned] = [hostName(value), hostName(pattern)];
  return matchesWildcards(banned, host) || matchesWildcards(`*.${banned}`, host);
}

/** Without a port or a final dot, and in the form that DNS uses. */
function hostName(text: string): string {
  const bare = text.replace(/(?<!:):\d+$/, "").replace(/\.$/, "");
  return domainToASCII(bare) || bare.toLowerCase();
}

/** `*` stands for any text. A regular expression would backtrack on a skill's long values. */
function matchesWildcards(pattern: string, text: string): boolean {
  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop();
  if (last === undefined) return text === pattern;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.length - at >= last.length && text.endsWith(last);
}
