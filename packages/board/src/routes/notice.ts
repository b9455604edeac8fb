// What a skill's page says of its state, with the way on.
import { folderNameOf } from "@skillberth/discover";
import type { Inspection, Skill } from "@skillberth/library";
import { advise, type Hint, next } from "@skillberth/schema";
import type { Detail } from "../wire.js";
import { inBoardWords } from "../wording.js";

type Entries = Pick<Inspection, "lock" | "placed">;

export function noticeOn(skill: Skill, entries?: Entries): Detail["notice"] {
  const [message, hint] = wordsFor(skill, entries) ?? [];
  return message && hint ? { message, hint: inBoardWords(hint) } : null;
}

function wordsFor(skill: Skill, entries?: Entries): [string, Hint] | null {
  const { state, scope, behind } = skill;
  const subject = folderNameOf(skill);
  const restore = next("install-locked", { scope });
  const review = "“Review and restore” shows the locked bytes, and puts them in place.";

  if (state === "missing") return ["The lock wants it here, and there is no skill.", review];
  if (state === "stale") return ["The lock wants another version than this one.", review];
  if (state === "removed") {
    const keep = next("import", { subject, scope });
    return [
      "The lock no longer wants it here, and agents can still load it.",
      advise`${restore} takes it away, with a backup. ${keep} keeps it.`,
    ];
  }
  if (state === "edited") {
    const { lock, placed } = entries ?? {};
    if (lock && placed && lock.digest !== placed.digest) {
      return [
        "It was edited here, and the lock has moved on to another version.",
        advise`${restore} merges the edits into that version.`,
      ];
    }
    const discard = next("install-locked", { scope, overwrite: true });
    return [
      "It was edited after it was installed.",
      advise`An update keeps the edits. ${discard} moves them to a backup.`,
    ];
  }
  if (!behind) return null;
  return [
    "The own skill that it was installed from has changed since.",
    "“Review the update” brings it in step.",
  ];
}
