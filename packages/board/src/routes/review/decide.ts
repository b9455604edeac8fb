import {
  type Plan,
  planAddition,
  planInstall,
  planRestore,
  planRollback,
  planUpdate,
} from "@skillberth/install";
import { type Approval, approveSkill, blockSkills, rewriteSource } from "@skillberth/review";
import { describeShortfall, loadPolicy, type ReviewRequest } from "@skillberth/trust";
import { subjectIn } from "../../http/about.js";
import type { Input } from "../../http/input.js";
import type { LiveLibrary } from "../../live/live.js";
import { displayPath } from "../../steps/paths.js";
import { type Done, reviewPath, skillPath } from "../../wire.js";
import { scopeIn } from "../acting.js";
import { carryOut } from "../lock.js";
import { changedSinceShown, namesSource, type Reading, skillsNamed, termsIn } from "./subject.js";

export function reviewRequestIn(input: Input): ReviewRequest {
  return {
    reason: input.text("reason"),
    accept: input.list("accept"),
    expires: input.optionalText("expires") || undefined,
    key: input.optionalText("key") || undefined,
  };
}

export async function approve(reading: Reading, input: Input): Promise<Done> {
  const { options } = reading;
  const request = { ...reviewRequestIn(input), digest: input.text("digest") };
  // Reading has just put any remote layers of the policy in the cache.
  const policy = await loadPolicy(options.workspace, options.scope, { offline: true });
  return reportOn([await approveSkill({ ...reading, policy }, request, options)]);
}

/** Throws if none was approved. */
export function reportOn(approvals: readonly Approval[]): Done {
  const approved = approvals.filter(({ review }) => review);
  const [first] = approved;
  if (!first?.review) throw approvals[0]?.error;
  const names = new Set(approved.map(({ name }) => name));
  const { reviewer, key } = first.review;
  const what = names.size === 1 ? first.name : `${names.size} skills`;
  const warnings = approvals.flatMap(({ name, approvals: count, error }) => {
    if (error) return `${name} was not approved: ${error.message}`;
    return count?.needed ? `${describeShortfall(count)}.` : [];
  });
  return {
    message: `Approved ${what} as ${reviewer}${key ? `, with the key ${key}` : ""}.`,
    warnings: [...new Set(warnings)],
  };
}

export async function block({ subject, shareable, options }: Reading, input: Input): Promise<Done> {
  const reach = input.optionalChoice("reach", ["bytes", "copies", "name"]) ?? "copies";
  const request = { shown: { skill: subject, shareable, reach }, reason: input.text("reason") };
  const { file, warnings } = await blockSkills(request, options);
  return {
    message: `Blocked ${subject.name} in ${displayPath(options.workspace, file)}.`,
    warnings,
  };
}

export async function rewrite(live: LiveLibrary, input: Input): Promise<Done> {
  const { workspace } = live;
  const options = {
    workspace,
    scope: scopeIn(live, input),
    registry: input.optionalText("registry"),
    skills: skillsNamed(input.text("name")),
  };
  const { name, reference, remaining } = await rewriteSource(input.text("source"), options);
  return {
    message: `Started ${name}. The original lies in ${displayPath(workspace, reference.path)}.`,
    warnings: remaining.map((path) => `Agents still read ${path}.`),
    href: skillPath(name, "files"),
  };
}

/** Installs, updates, restores or rolls back. It grants no trust: an approval has to come first. */
export async function apply(live: LiveLibrary, input: Input): Promise<Done> {
  const [name, digest] = [input.text("name"), input.text("digest")];
  const kind = input.choice("kind", ["source", "update", "locked", "backup", "added"]);
  const asShown = (plan: Plan): Plan => {
    const isOther = plan.changes.some(
      ({ requiredBy, after }) => !requiredBy && after?.digest !== digest,
    );
    if (isOther) throw changedSinceShown(name);
    return plan;
  };
  const done = await carryOut(live, input, async (answers) => {
    const options = { ...answers, ...termsIn(input) };
    if (kind === "added") return asShown(await planAddition(name, options));
    if (kind === "backup") return asShown(await planRollback(name, options));
    if (kind === "update") return asShown(await planUpdate([name], options));
    if (kind === "locked") return asShown(await planRestore({ ...options, skills: [name] }));
    const agent = input.optionalText("agent");
    const choice = {
      skills: skillsNamed(name),
      agents: agent ? [agent] : input.someOf("agents", "Tick at least one agent."),
      alias: input.optionalText("as") || undefined,
    };
    return asShown(await planInstall(input.text("source"), { ...options, ...choice }));
  });
  // That backup, addition or other source is not there to be taken any more.
  const isSpent =
    kind === "backup" || kind === "added" || (kind === "update" && namesSource(subjectIn(input)));
  const locked = reviewPath({ kind: "locked", scope: scopeIn(live, input).kind, name });
  return isSpent ? { ...done, href: locked } : done;
}
