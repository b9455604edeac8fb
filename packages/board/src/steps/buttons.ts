// The button for each step that a package can advise. The tables are whole: a new action or a new
// way to repeat a request does not compile until it has one.
import type {
  NextAction,
  NextStep,
  RepeatOption,
  StepOptions,
  StepValue,
} from "@skillberth/schema";
import {
  type Field,
  type Question,
  reviewPath,
  type ScopeKind,
  type Step,
  type Subject,
  skillPath,
  withQuery,
} from "../wire.js";
import { link, STEPS } from "./questions.js";

/** What a problem arose from. Many steps name no subject, and mean this one. */
export interface About {
  /** The id of a skill. */
  skill?: string;
  /** That skill's. */
  scope?: ScopeKind;
  review?: Subject;
  /** The key that this user has made, if any. */
  ownKeyFile?: string;
  /** The request that failed. */
  request?: Pick<Question, "path" | "body">;
}

/** Only drafts, handlers, tests, usage reports and general tools advise these. The board has none of them. */
export const UNREACHED = [
  "forge-draft",
  "forge-revise",
  "forge-resume",
  "forge-commit",
  "reload",
  "test",
  "import-usage",
  "bump-tool",
] as const satisfies NextAction[];

/** Likewise: what only a draft is asked for. */
export const UNREACHED_REPEATS = [
  "evidence",
  "recurs",
  "distinctFrom",
  "failure",
  "step",
] as const satisfies RepeatOption[];

interface Advised extends StepOptions {
  /** Undefined where the user has to supply it. */
  subject?: string;
  /** It takes a subject that only the user knows. */
  isBlank?: boolean;
  scope: ScopeKind;
}

type Button = (step: Advised, about: About) => Step;

const OWN_SKILLS = "/skills?from=own";
const WIDER_ROOT: Field = { name: "root", label: "Folder to gather from" };
const LIBRARY = link("Library", "/skills");
const QUEUE = link("Review", "/review");
const DECISIONS = link("Decisions", "/decisions");
const ARCHIVE = link("Archive", "/archive");
const AGENTS = link("Agents", "/agents");
const openNamed = onNamed(({ name }) => link(`Open ${name}`, skillPath(name)));

const BUTTONS: Record<Exclude<NextAction, "repeat" | (typeof UNREACHED)[number]>, Button> = {
  create: ({ subject, type, scope }) => STEPS.create(given(type) ?? "skill", scope, subject),
  migrate: onOpenSkill((id, { to }) => STEPS.migrate(id, given(to) ?? "standard")),
  validate: onOpenSkill((id, { fix, fixNames }) => {
    if (fixNames) return STEPS.fix(id, "name");
    return fix ? STEPS.fix(id, "header") : link("Edit", skillPath(id, "files"));
  }),
  eval: onOpenSkill((id, { file }) => STEPS.evaluate(id, given(file))),
  retire: openNamed,
  unarchive: onNamed(STEPS.unarchive, ARCHIVE),
  undelete: onNamed(STEPS.unarchive, ARCHIVE),
  "list-archive": () => ARCHIVE,
  sync: ({ prefer }) => STEPS.sync(given(prefer)),

  // With no skill open it is the publisher who has to export, as on a board of their own.
  export: onOpenSkill((id, { sign }) => STEPS.export(id, { sign }), link("Export", OWN_SKILLS)),
  verify: readAtSource,
  keygen: () => STEPS.makeKey(),
  "show-key": () => link("Your key", "/decisions"),
  publish: onOpenSkill(
    (id, { registry }) => STEPS.publish(id, given(registry)),
    link("Publish", OWN_SKILLS),
  ),
  bump: onOpenSkill((id, { release }) => STEPS.bump(id, given(release))),
  version: openNamed,

  vet: readAtSource,
  review: (step) => (step.subject || step.isBlank ? readAtSource(step, {}) : QUEUE),
  diff: onNamed(({ name }) => link("See the edit", skillPath(name, "edits"))),
  approve: (step, about) => ({ ...readAtSource(step, about), label: "Approve" }),
  rewrite: ({ subject, skill, registry, scope }, { review }) =>
    STEPS.rewrite({
      ...{ scope, name: given(skill) ?? "", registry: given(registry) },
      source: subject ?? review?.source,
    }),
  "explain-trust": readAtSource,
  "trust-list": () => DECISIONS,
  "trust-add": ({ subject, scope }) => STEPS.trust(scope, subject),
  "trust-revoke": () => link("Revoke", "/decisions"),
  block: (step, about) => ({ ...readAtSource(step, about), label: "Block" }),
  unblock: () => link("Unblock", "/decisions"),
  audit: () => link("Overview", "/overview"),
  quarantine: () => link("Banned skills", withQuery("/skills", { trust: "blacklisted" })),
  "list-quarantine": () => ARCHIVE,
  unquarantine: ({ subject }) => (subject ? STEPS.unquarantine(subject, "it") : ARCHIVE),

  "guard-install": ({ agent, scope, managed }) => {
    const id = given(agent);
    if (!id) return AGENTS;
    return managed ? STEPS.managedGuard(id) : STEPS.guardOn(id, scope, "Write the hook");
  },
  "guard-status": () => AGENTS,
  "guard-check": () => AGENTS,

  install: (step, about) => ({ ...readAtSource(step, about), label: "Review and install" }),
  "install-locked": ({ scope, frozen, overwrite, prefer }) =>
    STEPS.followLock(scope, { frozen, overwrite, prefer: given(prefer) }),
  update: ({ subject: name, scope, from, registry, latest }, { review }) => {
    if (!name) return QUEUE;
    const terms = { registry: given(registry), latest: latest ? "yes" : undefined };
    const update = { kind: "update", name, scope, ...terms } as const;
    if (!from) return link("Review the update", reviewPath(update));
    // The source under review is the one that is meant.
    const there = { ...update, registry: update.registry ?? review?.registry };
    return STEPS.updateFrom(there, given(from) ?? review?.source);
  },
  remove: onNamed(STEPS.remove),
  rollback: onNamed(STEPS.rollBack),
  "list-backups": onNamed((it) => link("Backups", reviewPath({ ...it, kind: "locked" }))),
  pin: onNamed(STEPS.pin),
  unpin: onNamed(STEPS.unpin),
  disable: onNamed(STEPS.disable),
  enable: onNamed(STEPS.enable),
  import: onNamed(STEPS.adopt, link("Unmanaged skills", "/skills?state=unmanaged")),

  list: () => LIBRARY,
  show: openNamed,
  search: ({ subject, registry, scope }) =>
    registry
      ? readAtSource({ subject: given(registry), scope }, {})
      : link("Search", withQuery("/skills", { q: subject })),
  why: openNamed,
};

/** A step with several options goes by the first of them that is here. */
const REPEATS: Record<Exclude<RepeatOption, (typeof UNREACHED_REPEATS)[number]>, Button> = {
  approve: toReview,
  digest: toReview,
  accept: ({ accept = [] }, about) =>
    again("Accept for this release", about, { accept: accept.join(" ") }),
  reason: (_, about) => asking("Try again", about, { name: "reason", label: "Reason" }),
  key: (_, about) =>
    asking("Sign with it", about, { name: "key", label: "Key file", value: about.ownKeyFile }),

  overwrite: (_, about) => again("Overwrite", about, { overwrite: "yes" }),
  noDeps: (_, about) => again("Ignore dependencies", about, { noDeps: "yes" }),
  allowDowngrade: (_, about) => again("Downgrade", about, { allowDowngrade: "yes" }),
  transfer: (_, about) => again("Take the name over", about, { transfer: "yes" }),
  prefer: ({ prefer }, about) =>
    prefer === "local"
      ? again("Keep mine", about, { prefer })
      : again("Take the incoming", about, { prefer: "incoming" }),
  as: (_, about) => asking("Use this name", about, { name: "as", label: "Folder name" }),
  agent: (_, about) => asking("Use this agent", about, { name: "agent", label: "Agent" }),
  // Publishing and installing meet this too, and only an export can gather more widely.
  root: (_, about) =>
    about.request?.path.endsWith("/export")
      ? asking("Gather from there", about, WIDER_ROOT)
      : exportFromWider(about),
  registry: ({ registry }, about) =>
    asking("Look there", about, { name: "registry", label: "Registry", value: given(registry) }),
  set: ({ set }, about) => {
    const [input = ""] = (given(set) ?? "").split("=");
    return asking(`Set ${input}`, about, { name: `input-${input}`, label: input });
  },

  // These lead to other bytes, or to another policy, and so to a review of their own.
  skill: ({ scope }, { review }) => STEPS.read("Choose the skill", { scope, ...review, name: "" }),
  selfContained: ({ scope }, { review }) =>
    STEPS.read("Gather its files", { scope, name: "", ...review, selfContained: "yes" }),
  from: (_, { review }) => (review ? STEPS.updateFrom({ ...review, kind: "update" }) : QUEUE),
  latest: (_, { review }) =>
    review ? link("Review the newest", reviewPath({ ...review, latest: "yes" })) : QUEUE,
  scope: ({ scope }, about) =>
    about.review?.kind === "source"
      ? link("All my projects", reviewPath({ ...about.review, scope }))
      : again("All my projects", about, { scope }),
};

/** Null only for the unreached. */
export function buttonFor({ action, subject, options }: NextStep, about: About): Step | null {
  const step = {
    scope: about.review?.scope ?? about.scope ?? "project",
    ...options,
    subject: given(subject),
    isBlank: typeof subject === "object",
  };
  const [, repeat] = Object.entries(REPEATS).find(([name]) => options[name as RepeatOption]) ?? [];
  const button = action === "repeat" ? repeat : BUTTONS[action as keyof typeof BUTTONS];
  return button?.(step, about) ?? null;
}

function given(value: StepValue | undefined): string | undefined {
  return typeof value === "string" ? value : undefined;
}

function onNamed(
  button: (skill: Pick<Subject, "name" | "scope">) => Step,
  otherwise = LIBRARY,
): Button {
  return ({ subject: name, scope }) => (name ? button({ name, scope }) : otherwise);
}

function onOpenSkill(button: (id: string, step: Advised) => Step, otherwise = LIBRARY): Button {
  return (step, { skill = step.subject }) => (skill ? button(skill, step) : otherwise);
}

function readAtSource({ subject, skill, registry, scope }: Advised, { review }: About): Step {
  const label = "Read and vet";
  // The source may have moved on from the bytes that a lock or a backup names.
  if (review?.kind === "locked" || review?.kind === "backup")
    return link(label, reviewPath(review));
  const at = { scope, name: given(skill) ?? "", registry: given(registry) };
  if (subject) return link(label, reviewPath({ ...at, kind: "source", source: subject }));
  return review ? link(label, reviewPath(review)) : STEPS.read(label, at);
}

function exportFromWider({ skill }: About): Step {
  return skill ? STEPS.export(skill, { more: [WIDER_ROOT] }) : link("Export", OWN_SKILLS);
}

/** Bytes are approved where they are shown, and never in passing. */
function toReview(_: Advised, { review }: About): Step {
  return link("Approve", review ? reviewPath(review) : "/review");
}

function again(label: string, about: About, repeat: Record<string, string>, field?: Field): Step {
  const { request, review } = about;
  if (!request) return link(label, review ? reviewPath(review) : "/review");
  const ask = {
    ...request,
    title: label,
    text: "It is tried again.",
    fields: field ? [field] : [],
  };
  return { label, repeat, ask: { ...ask, body: { ...request.body, ...repeat } } };
}

function asking(label: string, about: About, field: Field): Step {
  return again(label, about, {}, field);
}
