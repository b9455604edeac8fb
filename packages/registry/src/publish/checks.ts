import { basename, dirname } from "node:path";
import { ENTRY_FILE, validateTree } from "@skillberth/bundle";
import { nameByPlace, type OwnSkill } from "@skillberth/discover";
import type { PreparedExport } from "@skillberth/export";
import {
  advise,
  blank,
  type Diagnostic,
  type Hint,
  hintOf,
  nameProblem,
  next,
  type Profile,
  SkillberthError,
  suggestName,
} from "@skillberth/schema";
import { checkRewrite, type Decision, refusalOf } from "@skillberth/trust";
import { isSemver } from "@skillberth/versions";
import { type Mute, muteFor } from "@skillberth/workspace";

const RENAME = advise`Give the skill its folder's name with ${next("validate", { fixNames: true })}, or rename both.`;

export function problem(code: string, message: string, hint: Hint): SkillberthError {
  return new SkillberthError({ kind: "problems", code, message, hint });
}

/** What export had to say, and what the profile says of the skill as it would be exported. */
export function diagnoseExport(
  skill: OwnSkill,
  prepared: PreparedExport,
  profile: Profile,
  mutes: readonly Mute[],
): Diagnostic[] {
  const diagnostics = [
    ...validateTree(prepared.tree, nameByPlace(skill), profile).diagnostics,
    ...checkRewrite(prepared.tree),
  ];
  const judged = new Set(diagnostics.map(faultOf));
  const isMuted = (one: Diagnostic): boolean => {
    // An export calls a one-file skill SKILL.md.
    const file = skill.flat && one.file === ENTRY_FILE ? basename(skill.entry) : one.file;
    return muteFor(mutes, { ...one, file }, dirname(skill.entry)) !== undefined;
  };
  const all = [...diagnostics, ...prepared.diagnostics.filter((one) => !judged.has(faultOf(one)))];
  return all.filter((one) => !isMuted(one));
}

/** The same for two reports of one fault. Validation and export each have a code for a dead link. */
function faultOf({ code, file, line, column, message }: Diagnostic): string {
  const isDeadLink = code === "link-broken" || code === "reference-broken";
  return isDeadLink ? `link ${file} ${line}:${column}` : `${code} ${file} ${message}`;
}

/** Of two skills with one name, neither is published. */
export function clashOf(skill: OwnSkill, batch: readonly OwnSkill[]): SkillberthError | null {
  const twin = batch.find(({ name, path }) => name === skill.name && path !== skill.path);
  if (!twin) return null;
  const message = `${skill.path} and ${twin.path} are both called ${skill.name}.`;
  return problem("name-taken", message, "Rename one of them.");
}

/** Returns the version to publish under, or throws what stands in the way. */
export function checkFitness(
  skill: OwnSkill,
  { name, header: { version } }: PreparedExport,
  diagnostics: readonly Diagnostic[],
  profile: Profile,
): string {
  const error = diagnostics.find(({ severity }) => severity === "error");
  if (error) {
    const message = `${name} fails the ${profile} profile: ${error.message}`;
    throw problem("validation-failed", message, hintOf(error));
  }
  const fault = nameProblem(name) ?? (name === name.normalize("NFC") ? null : "is not in NFC");
  if (fault) {
    const hint = nameProblem(nameByPlace(skill))
      ? `Rename the skill and its folder to ${suggestName(name) ?? "a valid name"}.`
      : RENAME;
    throw problem("name-invalid", `The name "${name}" ${fault}.`, hint);
  }
  if (name !== nameByPlace(skill)) {
    const message = `${name} lies in ${skill.flat ? "a file" : "a folder"} called ${nameByPlace(skill)}.`;
    throw problem("name-mismatch", message, RENAME);
  }
  if (isSemver(version)) return version;
  throw problem(
    "version-invalid",
    version === null
      ? `${name} has no version.`
      : `The version of ${name}, "${version}", is not a semantic version such as 1.2.0.`,
    advise`Give it one with ${next("bump", { subject: name, release: version === null ? "1.0.0" : "patch" })}.`,
  );
}

/** An own skill may be installed whatever vetting finds, but is not handed to others unseen. */
export function checkDecision(decision: Decision, accepted: readonly string[]): void {
  if (!decision.allowed) throw refusalOf(decision);
  const rules = decision.unaccepted.filter((rule) => !accepted.includes(rule));
  if (rules.length === 0) return;
  const { name: subject, scope, unaccepted: accept } = decision;
  const approve = next("approve", { subject, scope, accept, reason: blank("reason") });
  throw problem(
    "finding-blocks",
    `Vetting blocks ${decision.name}: ${rules.join(", ")}.`,
    advise`Mend the flagged code. If it is harmless, accept it with ${approve}, or for this release alone with ${next("repeat", { accept: rules })}.`,
  );
}
