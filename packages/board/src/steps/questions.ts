// The board's buttons, and what each asks before it acts.
import {
  type Asking,
  type Field,
  type Question,
  type ScopeKind,
  type Step,
  type Subject,
  skillPath,
} from "../wire.js";

/** A skill of a lock, or of an agent's folder. */
interface Named {
  name: string;
  scope: ScopeKind;
}

export function link(label: string, href: string): Step {
  return { label, href };
}

function asking(label: string, ask: Question): Asking {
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

const OPTIONAL_REASON: Field = { name: "reason", label: "Reason (optional)", optional: true };
const LOCK_SIDES: Record<string, string> = { local: "Keep ours", incoming: "Keep theirs" };
const INDEX_SIDES: Record<string, string> = { file: "Keep the file", index: "Write the change" };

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

  create: (type: string, scope: ScopeKind): Step =>
    asking(`New ${type}`, {
      title: `New ${type}`,
      text: "It starts from a template.",
      path: "/create",
      body: { type, scope },
      fields: [{ name: "name", label: "Name" }],
    }),
  fix: (id: string, part: "header" | "name"): Step =>
    asking(part === "name" ? "Take the folder's name" : "Fix", {
      title: `Fix its ${part}?`,
      text:
        part === "name"
          ? "Its header gets the name of its folder."
          : "Every fault whose repair cannot change the meaning is repaired in the saved file.",
      path: skillPath(id, "fix"),
      body: { part },
    }),
  migrate: (id: string, to: string): Step =>
    asking(`Convert to ${to}`, {
      title: `Convert its header to ${to}?`,
      text: "The saved file's keys are moved and filled in. Its body stays as it is.",
      path: skillPath(id, "migrate"),
      body: { to },
    }),
  bump: (id: string, release = "patch"): Step =>
    asking("New version", {
      title: "Give it a new version",
      text: "Its header and its changelog are changed.",
      path: skillPath(id, "bump"),
      body: {},
      fields: [
        { name: "release", label: "Major, minor, patch or a version", value: release },
        { name: "note", label: "What changed (optional)", optional: true },
      ],
    }),
  publish: (id: string, registry?: string): Step =>
    asking("Publish", {
      title: "Publish this version?",
      text: "Its saved files are validated, vetted and written to the registry. A published version never changes.",
      path: skillPath(id, "publish"),
      body: {},
      fields: [
        {
          name: "registry",
          label: "Registry, if not the usual one",
          value: registry,
          optional: true,
        },
        { name: "sign", label: "Sign it with my key", isTick: true },
      ],
    }),
  export: (id: string, sign = false): Step =>
    asking(sign ? "Export signed" : "Export", {
      title: "Export it as a bundle?",
      text: "The ZIP holds all that it needs.",
      path: skillPath(id, "export"),
      body: { sign },
    }),
  evaluate: (id: string, file?: string): Step =>
    asking("Run the evals", {
      title: "Run its evals?",
      text: "You are told first how often the agent would be started.",
      path: skillPath(id, "evaluate"),
      body: { file },
    }),
  startEvals: (
    id: string,
    { starts, ...body }: { agent: string; file?: string; starts: number },
  ): Asking =>
    asking("Start", {
      title: `Start ${body.agent} ${starts === 1 ? "once" : `${starts} times`}?`,
      text: "Each run is billed to your own account. This is no sandbox: the agent runs commands unasked, with your rights.",
      path: skillPath(id, "evaluate"),
      body: { ...body, start: true },
      danger: true,
    }),
  sync: (prefer?: string): Step =>
    asking(INDEX_SIDES[prefer ?? ""] ?? "Sync the index", {
      title: "Sync the index?",
      text: `Waiting changes are written to their headers.${prefer ? ` In each conflict, the ${prefer} wins.` : ""}`,
      path: "/sync",
      body: { prefer },
    }),
  unarchive: ({ name, scope }: Named): Step =>
    asking("Restore", {
      title: `Restore ${name}?`,
      text: "It returns to where it lay.",
      path: "/archive/restore",
      body: { name, scope },
    }),

  rename: (id: string, name: string, suggestion = name): Step =>
    asking("Rename", {
      title: `Rename ${name}`,
      text: "Its header and its folder both get the name. Its use and history follow.",
      path: skillPath(id, "rename"),
      body: {},
      fields: [{ name: "name", label: "Name", value: suggestion }],
    }),
  quarantine: (id: string, name: string): Step =>
    asking("Move to quarantine", {
      title: `Move ${name} to quarantine?`,
      text: "It moves, unchanged, to where no agent looks. The Archive page brings it back.",
      path: skillPath(id, "quarantine"),
      body: {},
      fields: [{ name: "reason", label: "Reason" }],
      danger: true,
    }),
  rewrite: ({ source, ...within }: Omit<Subject, "kind">): Step =>
    asking("Rewrite", {
      title: "Write your own in its place?",
      text: "An own skill is started from a template, with none of the original's text. The original goes to quarantine, to read from.",
      path: "/review/rewrite",
      body: { ...within, kind: "source" },
      fields: [{ name: "source", label: "Source", value: source }],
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
      fields: [OPTIONAL_REASON],
      danger: true,
    }),
  trust: (scope: ScopeKind, value?: string): Step =>
    asking("Trust a source or key", {
      title: "Trust a source or key",
      text: `What comes from it, or is signed by it, then needs no review ${scope === "user" ? "in any of your projects" : "in this project"}, unless vetting blocks.`,
      path: "/decisions/trust",
      body: { scope },
      fields: [{ name: "value", label: "Source, public key or certificate file", value }],
    }),
  distrust: (scope: ScopeKind, value: string, name: string): Step =>
    asking("Stop trusting", {
      title: `Stop trusting ${name}?`,
      text: "What was installed from it stays, and waits for a review.",
      path: "/decisions/distrust",
      body: { scope, value },
      danger: true,
    }),
  makeKey: (): Step =>
    asking("Make a key", {
      title: "Make a signing key?",
      text: "It can sign what you publish and, once its public half is listed among the approvers, your reviews.",
      path: "/decisions/keygen",
      body: {},
    }),

  managedGuard: (agent: string): Step =>
    asking("Download the settings", {
      title: `Managed settings for ${agent}`,
      text: "Only an administrator can write that file. Give them this one to merge into it.",
      path: "/agents/managed",
      body: { agent },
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
