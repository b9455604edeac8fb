import { assessLocked } from "@skillberth/install";
import { type Assessment, assessSource, type Options } from "@skillberth/review";
import { SkillberthError, usage } from "@skillberth/schema";
import { loadPolicy, type Policy } from "@skillberth/trust";
import type { Input } from "../http/input.js";
import type { LiveLibrary } from "../live/live.js";
import type { Subject } from "../wire.js";
import { scopeIn } from "./editing.js";

/** A skill under review, read afresh from where it comes. */
export interface Examined extends Assessment, Pick<Subject, "kind" | "name"> {
  options: Options;
  policy: Policy;
  warnings: string[];
}

/** Offline, unless the user asked for the network. */
export function optionsIn(live: LiveLibrary, input: Input): Options {
  const { workspace, options } = live;
  const offline = !input.flag("online");
  return { workspace, scope: scopeIn(live, input), offline, dryRun: options.dryRun };
}

export async function examine(live: LiveLibrary, input: Input): Promise<Examined> {
  const kind = input.choice("kind", ["source", "update", "locked"]);
  const name = input.text("name");
  const options = optionsIn(live, input);
  const warnings: string[] = [];
  const assessment =
    kind === "source"
      ? await assessOne(input.text("source"), name, options, warnings)
      : await assessLocked(name, kind === "update" ? "latest" : "pinned", options);
  // Assessing has just put any remote layers of the policy in the cache.
  const policy = await loadPolicy(options.workspace, options.scope, { ...options, offline: true });
  return { ...assessment, kind, name, options, policy, warnings };
}

/** Like `examine`, but only for the bytes that the reviewer was shown. */
export async function examineShown(live: LiveLibrary, input: Input): Promise<Examined> {
  const examined = await examine(live, input);
  if (examined.report.digest !== input.text("digest")) throw changedSinceShown(examined.name);
  return examined;
}

export function changedSinceShown(name: string): SkillberthError {
  return new SkillberthError({
    kind: "refused",
    code: "digest-mismatch",
    message: `${name || "The skill"} has changed since it was shown, so nothing was done.`,
    hint: "Read it again, and review what is there now.",
  });
}

/** No name stands for a source's only skill. */
export function skillsNamed(name: string): string[] {
  return name === "" ? [] : [name];
}

async function assessOne(
  source: string,
  name: string,
  options: Options,
  warnings: string[],
): Promise<Assessment> {
  const ambiguous = usage("skill-choice-needed", "The source holds several skills.", "Choose one.");
  const skills = assessSource(source, {
    ...options,
    skills: skillsNamed(name),
    onOpen(opened) {
      if (opened.total > 1) throw ambiguous;
      warnings.push(...opened.warnings);
    },
  });
  for await (const skill of skills) {
    if (skill.error) throw skill.error;
    return skill;
  }
  throw ambiguous;
}
