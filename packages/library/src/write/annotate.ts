import { readFileSync } from "node:fs";
import { sha256 } from "@skillberth/bundle";
import {
  checkAgainstSchema,
  editHeader,
  type HeaderChanges,
  messageOf,
  readHeader,
  usage,
} from "@skillberth/schema";
import { ownershipOf } from "@skillberth/standing";
import { scopeFor, transactOrPreview } from "@skillberth/workspace";
import { readCatalogue } from "../catalogue/read.js";
import { markProject } from "../checkout.js";
import type { Shelf } from "../shelf.js";
import { pathOf, type Skill } from "../skill.js";
import { type Annotation, type Changes, changeAnnotations } from "./annotations.js";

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
export async function annotateSkill(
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
  if (problem) {
    const hint = "Give active, category, priority, tags or triggerPhrases, each of its own type.";
    throw usage("changes-invalid", `${problem.message}.`, hint);
  }
  const skill = (await readCatalogue(shelf)).get(name);
  if (skill.scope === "project" && !shelf.dryRun) await markProject(shelf.workspace);

  // The header is written first, so that a crash leaves the change waiting and never lost.
  return changeAnnotations(shelf, async (annotations) => {
    const earlier = annotations.entries.get(skill.entry);
    const annotation: Annotation = { changes: { ...earlier?.changes, ...given } };

    let result: AnnotateResult = {
      name: skill.name,
      entry: skill.entry,
      status: "recorded",
      changes: annotation.changes,
      reason: null,
    };
    if (ownershipOf(pathOf(skill), shelf.workspace)) {
      annotation.seen = earlier?.seen ?? seen ?? skill.hash;
      result = await writeToHeader(shelf, skill, annotation);
    }
    if (result.status === "written") annotations.entries.delete(skill.entry);
    else annotations.entries.set(skill.entry, annotation);
    return result;
  });
}

/** Writes the change unless the file has changed too. */
export async function writeToHeader(
  shelf: Shelf,
  skill: Skill,
  { changes, seen }: Annotation,
): Promise<AnnotateResult> {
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
  const scope = scopeFor(shelf.workspace, skill.scope === "user");
  try {
    return await transactOrPreview(shelf, scope, (transaction) => {
      const bytes = readFileSync(skill.entry);
      const edited = editHeader(bytes, toHeaderChanges(changes, bytes));
      if (edited.equals(bytes)) return outcome("written");
      if (sha256(bytes) !== seen) return outcome("conflict", "Its file was changed as well.");
      transaction?.writeFile(skill.entry, edited);
      return outcome("written");
    });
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
