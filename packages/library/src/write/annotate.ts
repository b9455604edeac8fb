import { readFileSync } from "node:fs";
import { sha256 } from "@skillberth/bundle";
import {
  checkAgainstSchema,
  editHeader,
  type HeaderChanges,
  messageOf,
  readHeader,
  SkillberthError,
} from "@skillberth/schema";
import { writeAtomically } from "@skillberth/workspace";
import { readCatalogue } from "../catalogue/read.js";
import { Custody } from "../serve/custody.js";
import type { Shelf } from "../shelf.js";
import type { Skill } from "../skill.js";
import { type Annotation, Annotations, type Changes } from "./annotations.js";
import { exclusively } from "./shared.js";

export interface AnnotateResult {
  name: string;
  entry: string;
  /**
   * `written` to an own skill's header; `recorded` beside a skill that is not ours to change;
   * `conflict` and `failed` leave the change waiting for `sync`, where it can be `dropped`.
   */
  status: "written" | "recorded" | "conflict" | "failed" | "dropped";
  changes: Changes;
  reason: string | null;
}

/** `seen` is the skill's `hash` when the change was decided on. */
export function annotateSkill(
  shelf: Shelf,
  name: string,
  changes: Changes,
  seen?: string,
): Promise<AnnotateResult> {
  const given = JSON.parse(JSON.stringify(changes));
  const [problem] = checkAgainstSchema("annotations", {
    formatVersion: 1,
    skills: { [name]: { changes: given } },
  });
  return exclusively(shelf, async () => {
    if (problem) {
      const hint = "Give active, category, priority, tags or triggerPhrases, each of its own type.";
      throw new SkillberthError({
        kind: "usage",
        code: "changes-invalid",
        message: `${problem.message}.`,
        hint,
      });
    }
    const skill = (await readCatalogue(shelf)).get(name);
    const annotations = new Annotations(shelf.workspace);
    const earlier = annotations.entries.get(skill.entry);
    const annotation: Annotation = { changes: { ...earlier?.changes, ...given } };

    let result: AnnotateResult = {
      name: skill.name,
      entry: skill.entry,
      status: "recorded",
      changes: annotation.changes,
      reason: null,
    };
    if (new Custody(shelf.workspace).ownerOf(skill)) {
      annotation.seen = earlier?.seen ?? seen ?? skill.hash;
      result = writeToHeader(shelf, skill, annotation);
    }
    if (result.status === "written") annotations.entries.delete(skill.entry);
    else annotations.entries.set(skill.entry, annotation);
    if (!shelf.dryRun && (earlier || result.status !== "written")) annotations.save();
    return result;
  });
}

/** Writes the change unless the file has changed too. */
export function writeToHeader(
  { dryRun }: Shelf,
  skill: Skill,
  { changes, seen }: Annotation,
): AnnotateResult {
  const outcome = (
    status: AnnotateResult["status"],
    reason: string | null = null,
  ): AnnotateResult => ({
    name: skill.name,
    entry: skill.entry,
    status,
    changes,
    reason,
  });
  try {
    const bytes = readFileSync(skill.entry);
    const edited = editHeader(bytes, toHeaderChanges(changes, bytes));
    if (edited.equals(bytes)) return outcome("written");
    if (sha256(bytes) !== seen) return outcome("conflict", "Its file was changed as well.");
    if (!dryRun) writeAtomically(skill.entry, edited);
    return outcome("written");
  } catch (error) {
    return outcome("failed", messageOf(error));
  }
}

function toHeaderChanges(
  { active, triggerPhrases, ...plain }: Changes,
  bytes: Buffer,
): HeaderChanges {
  const entries = Object.entries({ ...plain, trigger_phrases: triggerPhrases });
  const set: Record<string, unknown> = Object.fromEntries(
    entries.filter(([, value]) => value != null),
  );
  // `active` is no standard key, and under metadata it keeps the header fit for upload.
  if (active !== undefined && "active" in readHeader(bytes).written) set.active = active;
  else if (active !== undefined) set.metadata = { active: String(active) };
  return { set, remove: entries.filter(([, value]) => value === null).map(([key]) => key) };
}
