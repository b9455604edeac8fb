// The buttons that read a source, or change a lock and its folders.
import type { Question, ScopeKind, Step, Subject } from "../wire.js";
import { asking, type Named, OPTIONAL_REASON } from "./ask.js";

const LOCK_SIDES: Record<string, string> = { local: "Keep ours", incoming: "Keep theirs" };

export const ON_LOCK = {
  remove: (skill: Named): Step =>
    onLock("Remove", "remove", skill, {
      text: "It leaves the lock and every agent's folder. A backup is kept.",
      danger: true,
    }),
  discardEdits: (skill: Named): Step =>
    onLock("Restore the locked bytes", "restore", skill, {
      title: `Restore the locked bytes of ${skill.name}?`,
      text: "Each edited copy of it moves to a backup, from which a rollback brings the edits back.",
      body: { kind: "locked", overwrite: true },
    }),
  adopt: (skill: Named): Step =>
    onLock("Adopt", "adopt", skill, {
      text: "It stays where it lies, and the lock records it. Its source is asked, if one is known.",
    }),
  enable: (skill: Named): Step =>
    onLock("Enable", "enable", skill, {
      text: "It goes back into the agents' folders.",
      body: { kind: "locked" },
    }),
  unpin: (skill: Named): Step =>
    onLock("Unpin", "unpin", skill, { text: "Updates will be offered for it again." }),
  rollBack: (skill: Named): Step =>
    onLock("Roll back", "rollback", skill, {
      text: "It goes back to how it was before its last change.",
      body: { kind: "backup" },
    }),
  pin: (skill: Named): Step =>
    onLock("Pin", "pin", skill, {
      text: "It stays at its present bytes, and no update is offered.",
      fields: [OPTIONAL_REASON],
    }),
  disable: (skill: Named): Step =>
    onLock("Disable", "disable", skill, {
      text: "It leaves the agents' folders, and stays in the lock.",
    }),
  decline: (skill: Named, latest: boolean): Step =>
    onLock("Decline", "decline", skill, {
      text: "The lock notes that it is not wanted, and it is not offered again.",
      body: { latest },
    }),
  followLock: (
    scope: ScopeKind,
    terms: { frozen?: boolean; overwrite?: boolean; prefer?: string } = {},
  ): Step =>
    asking(
      LOCK_SIDES[terms.prefer ?? ""] ?? (terms.frozen ? "Check the lock" : "Follow the lock"),
      {
        title: `Make the ${scope}'s folders what its lock says?`,
        text: `Skills that policy allows are fetched and put in place. What the lock no longer wants${terms.overwrite ? ", and every local edit," : ""} moves to a backup.`,
        path: "/lock/follow",
        body: { scope, ...terms },
      },
    ),

  read: (label: string, subject: Omit<Subject, "kind">): Step =>
    asking(label, {
      title: label,
      text: "It is read and vetted. Nothing is installed yet.",
      path: "/review/open",
      body: { ...subject, kind: "source" },
      fields: [
        { name: "source", label: "Source", value: subject.source },
        {
          name: "name",
          label: "Name or path within it (optional)",
          value: subject.name,
          optional: true,
        },
      ],
    }),
  updateFrom: (subject: Subject, from?: string): Step =>
    asking("Update from a source", {
      title: `Update ${subject.name} from another source`,
      text: "You see the change first. After the update, that is its source.",
      path: "/review/open",
      body: { ...subject },
      fields: [{ name: "from", label: "Source", value: from ?? subject.source }],
    }),
  fetch: (): Step =>
    asking("Fetch", {
      title: "Use the network?",
      text: "The policy's addresses, the lock's sources and the registry are asked.",
      path: "/check",
      body: {},
    }),
};

function onLock(
  label: string,
  operation: string,
  { name, scope }: Named,
  { title = `${label} ${name}?`, body, ...rest }: Partial<Question> & { text: string },
): Step {
  return asking(label, {
    title,
    path: `/lock/${operation}`,
    body: { name, scope, ...body },
    ...rest,
  });
}
