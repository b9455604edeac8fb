// The buttons that lead on from a problem, and what each asks before it acts.
import type { NextStep, StepOptions } from "@skillberth/schema";
import {
  type Question,
  type Repeat,
  reviewPath,
  type ScopeKind,
  type Step,
  skillPath,
} from "./wire.js";

/** A skill of a lock, or of an agent's folder. */
interface Named {
  name: string;
  scope: ScopeKind;
}

function asking(label: string, ask: Question): Step {
  return { label, ask };
}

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

export const STEPS = {
  remove: (skill: Named): Step =>
    onLock("Remove", "remove", skill, {
      text: "It leaves the lock and every agent's folder. A backup is kept.",
      danger: true,
    }),
  discardEdits: (skill: Named): Step =>
    onLock("Restore the locked bytes", "restore", skill, {
      title: `Restore the locked bytes of ${skill.name}?`,
      text: "Each edited copy of it moves to a backup, from which a rollback brings the edits back.",
      body: { overwrite: true },
    }),
  adopt: (skill: Named): Step =>
    onLock("Adopt", "adopt", skill, {
      text: "It stays where it lies, and the lock records it. Its source is asked, if one is known.",
    }),
  enable: (skill: Named): Step =>
    onLock("Enable", "enable", skill, { text: "It goes back into the agents' folders." }),
  unpin: (skill: Named): Step =>
    onLock("Unpin", "unpin", skill, { text: "Updates will be offered for it again." }),
  rollBack: (skill: Named): Step =>
    onLock("Roll back", "rollback", skill, {
      text: "It goes back to how it was before its last change.",
    }),

  rename: (id: string, name: string, suggestion = name): Step =>
    asking("Rename", {
      title: `Rename ${name}`,
      text: "Its header and its folder both get the name. Use and history stay with the old one.",
      path: skillPath(id, "rename"),
      body: {},
      field: { name: "name", label: "Name", value: suggestion },
    }),
  quarantine: (id: string, name: string): Step =>
    asking("Move to quarantine", {
      title: `Move ${name} to quarantine?`,
      text: "It moves, unchanged, to where no agent looks. The Archive page brings it back.",
      path: skillPath(id, "quarantine"),
      body: {},
      field: { name: "reason", label: "Reason" },
      danger: true,
    }),
  rewrite: ({ name, scope }: Named, source: string): Step =>
    asking("Rewrite", {
      title: "Write your own in its place?",
      text: "An own skill is started from a template, with none of the original's text. The original goes to quarantine, to read from.",
      path: "/review/rewrite",
      body: { source, name, scope },
    }),
  unquarantine: (id: string, name: string): Step =>
    asking("Put back", {
      title: `Put ${name} back?`,
      text: "It returns to the folder that it was taken from, where agents will find it.",
      path: "/archive/unquarantine",
      body: { id },
    }),

  unblock: (id: string, name: string, reach: string): Step =>
    asking("Unblock", {
      title: `Unblock ${name}?`,
      text: `This lifts the ban on ${reach}. It approves nothing.`,
      path: "/decisions/unblock",
      body: { id },
    }),
  revoke: ({ name, scope }: Named, digest: string): Step =>
    asking("Revoke", {
      title: `Revoke the approval of ${name}?`,
      text: "Every review of these bytes is withdrawn. Installed copies stay, and wait for a review.",
      path: "/decisions/revoke",
      body: { scope, digest },
      field: { name: "reason", label: "Reason (optional)", optional: true },
      danger: true,
    }),

  guardOn: (agent: string, scope: ScopeKind, label = "Turn on"): Step =>
    asking(label, {
      title: `Guard ${agent}?`,
      text: `A hook in its ${scope} settings will refuse each skill that policy does not allow.`,
      path: "/agents/guard",
      body: { agent, scope, on: true },
    }),
  guardOff: (agent: string, scope: ScopeKind): Step =>
    asking("Turn off", {
      title: `Stop guarding ${agent}?`,
      text: `The hook leaves its ${scope} settings, and it will use any skill in its folders.`,
      path: "/agents/guard",
      body: { agent, scope, on: false },
      danger: true,
    }),
};

/** The button for a step that a package advises, if the board has one. */
export function buttonFor({ action, subject, options }: NextStep): Step | null {
  if (action === "repeat") return repeatFor(options);
  const { scope = "project", skill, from, registry } = options;
  const link = (label: string, href: string): Step => ({ label, href });
  if (action === "trust-list" || action === "unblock") return link("Decisions", "/decisions");
  if (action === "review" && typeof subject !== "string") return link("Review", "/review");
  if (typeof subject !== "string" || from || registry) return null;

  const named = { name: subject, scope };
  const within = { name: typeof skill === "string" ? skill : "", scope };
  switch (action) {
    case "remove":
    case "enable":
    case "unpin":
      return STEPS[action](named);
    case "import":
      return STEPS.adopt(named);
    case "rollback":
      return STEPS.rollBack(named);
    case "update":
      return link("Review the update", reviewPath({ ...named, kind: "update" }));
    case "vet":
    case "review":
      return link("Read and vet", reviewPath({ ...within, kind: "source", source: subject }));
    case "rewrite":
      return STEPS.rewrite(within, subject);
    default:
      return null;
  }
}

function repeatFor(options: StepOptions): Repeat | null {
  const { approve, overwrite, noDeps, prefer, scope, as, key } = options;
  if (approve) return null;
  if (overwrite) return { label: "Overwrite", repeat: { overwrite: "yes" } };
  if (noDeps) return { label: "Ignore dependencies", repeat: { noDeps: "yes" } };
  if (as)
    return { label: "Use this name", repeat: {}, field: { name: "as", label: "Folder name" } };
  if (key) return { label: "Sign with it", repeat: {}, field: { name: "key", label: "Key file" } };
  if (prefer === "local") return { label: "Keep mine", repeat: { prefer } };
  if (prefer === "incoming") return { label: "Take the incoming", repeat: { prefer } };
  return scope === "user" ? { label: "All my projects", repeat: { scope } } : null;
}
