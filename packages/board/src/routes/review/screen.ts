// The review of one set of bytes, as the page shows it.
import { describeOmission, loadedFrom, sha256 } from "@skillberth/bundle";
import { detectHarnesses, HARNESSES } from "@skillberth/discover";
import { listBackups } from "@skillberth/install";
import { pathOf, type Skill } from "@skillberth/library";
import { compileDossier, type Dossier, type Options } from "@skillberth/review";
import { SkillberthError } from "@skillberth/schema";
import {
  describeSource,
  folderOf,
  type InstalledSkill,
  listInstalled,
  presenceOf,
  Targets,
} from "@skillberth/standing";
import { gainsFromReview, refusalOf, stepOn } from "@skillberth/trust";
import { loadConfig, withoutSecrets } from "@skillberth/workspace";
import type { LiveLibrary } from "../../live/live.js";
import { Rows } from "../../live/rows.js";
import { buttonFor } from "../../steps/buttons.js";
import { displayPath, remarksOf, withShortPaths } from "../../steps/paths.js";
import { STEPS } from "../../steps/questions.js";
import { problemOf } from "../../steps/wording.js";
import type { Finding, Notice, Review, Step } from "../../wire.js";
import { banNotice, decisionFor, revocationOf } from "../rulings.js";
import { type Desk, Held } from "./desk.js";
import { namesSource, type Reading } from "./subject.js";

export async function reviewOf(live: LiveLibrary, desk: Desk, reading: Reading): Promise<Review> {
  const { subject, decision, options, components = [] } = reading;
  const locked = lockedFor(reading);
  // Installed bytes are a baseline only while they are trusted.
  const needsTrust = locked && locked.entry.digest !== decision.digest;
  const rows = new Rows(live, await (needsTrust ? live.current() : live.catalogue()));
  const { skills } = rows.catalogue;
  const dossier = await compileDossier(reading, {
    installed: locked && { entry: locked.entry, isTrusted: isTrusted(locked, skills) },
  });
  const { report, comparison, reviewer } = dossier;

  const held = new Held(reading, comparison?.files ?? null);
  const key = sha256(`${report.digest} ${comparison?.files && comparison.baseline.digest}`);
  desk.hold(key, held);
  const shown = (finding: Finding): Finding =>
    held.isLinkedOut(finding.file) ? { ...finding, excerpt: "" } : finding;

  const folder = subject.origin?.kind === "folder" ? folderOf(subject.origin) : null;
  const liesWithAgents =
    reading.kind === "folder" ||
    reading.kind === "plugin" ||
    skills.some(({ dir, distribution }) => dir === folder && distribution !== "own");
  const placement = liesWithAgents ? "in-place" : presenceOf(locked, report.digest);
  const verb = liesWithAgents ? null : verbFor(reading, placement);
  // What the lock has under that name is not what is on the screen.
  const isNamesake = ["source", "waiting"].includes(reading.kind) && placement === "absent";
  return {
    key,
    name: subject.name,
    version: subject.version,
    description: loadedFrom(reading.shareable ?? subject.tree, subject.name).header.description,
    from: whence(reading, locked),
    report: { ...report, findings: report.findings.map(shown) },
    decision: decisionFor(live.workspace, decision),
    ...changesIn(dossier),
    placement,
    verb,
    agents: verb && reading.kind === "source" ? agentsFor(options) : [],
    components,
    toAccept: dossier.toAccept.map(shown),
    reviewer:
      reviewer instanceof SkillberthError
        ? null
        : { name: reviewer.reviewer, key: reviewer.fingerprint ?? null },
    mayApprove: gainsFromReview(decision),
    files: held.index(),
    lockedAs: locked?.name ?? null,
    backups: reading.kind === "backup" ? [] : backupsOf(options, locked),
    notices: noticesOn(live, reading, dossier),
    steps: [
      ...revocationOf(subject.name, decision.digest, decision.approvals),
      ...removalOf(rows, reading, isNamesake ? undefined : locked),
      ...installOf(reading),
    ],
    warnings: remarksOf(live.workspace, warningsOn(reading, dossier), { review: reading.asked }),
  };
}

function lockedFor({ kind, name, subject, options }: Reading): InstalledSkill | undefined {
  const wanted = ["update", "locked", "backup"].includes(kind) ? name : subject.name;
  return listInstalled(options.workspace, options.scope).find((one) =>
    kind === "folder" ? one.paths.includes(name) : one.name === wanted,
  );
}

/** Whether the bytes that the lock names lie on disk, and are trusted there. */
function isTrusted(locked: InstalledSkill | undefined, skills: readonly Skill[]): boolean {
  const copies = skills.filter(
    ({ dir, digest }) => digest === locked?.entry.digest && locked.paths.includes(dir),
  );
  return copies.some(({ trust }) => trust === "gold" || trust === "trusted");
}

/** A source can always be installed for one more agent. */
function verbFor(
  { kind, components, asked }: Reading,
  placement: Review["placement"],
): Review["verb"] {
  if (kind === "source") return components ? null : "Install";
  if (kind === "locked") return placement === "in-place" ? null : "Restore";
  if (kind === "added") return "Install";
  if (kind === "backup") return "Roll back";
  // Another source is a change, even with the same bytes.
  const changes = placement === "absent" || namesSource(asked);
  return kind === "update" && changes ? "Update" : null;
}

function whence(
  { kind, name, subject: { origin }, options }: Reading,
  locked?: InstalledSkill,
): string {
  if (kind === "folder" || kind === "plugin") return displayPath(options.workspace, name);
  if (!origin) return locked ? describeSource(locked.entry.source) : "From the cache";
  const { location } = origin;
  const isUrl = location.includes("://") && URL.canParse(location);
  return isUrl ? withoutSecrets(location) : displayPath(options.workspace, location);
}

function changesIn({
  comparison,
  report,
}: Dossier): Pick<Review, "baseline" | "capabilities" | "fresh"> {
  const { kind, digest, version } = comparison?.baseline ?? {};
  return {
    baseline: kind && digest ? { kind, digest, version: version ?? null } : null,
    capabilities: comparison?.capabilities ?? { added: report.capabilities, removed: [] },
    fresh: comparison?.findings.map(({ fingerprint }) => fingerprint) ?? [],
  };
}

function agentsFor({ workspace, scope }: Options): Review["agents"] {
  const targets = new Targets(workspace, scope);
  const usual = targets.chooseAgents([], loadConfig(workspace, scope).agents);
  const detected = detectHarnesses(workspace, scope).map(({ id }) => id);
  const ids = new Set([...usual, ...detected, ...HARNESSES.map(({ id }) => id).sort()]);
  return [...ids]
    .filter((id) => targets.folderOf(id) !== null)
    .map((id) => ({ id, detected: detected.includes(id), usual: usual.includes(id) }));
}

function backupsOf({ workspace, scope }: Options, locked?: InstalledSkill): Review["backups"] {
  return (locked ? listBackups(workspace, scope, locked.name) : [])
    .filter(({ action }) => action !== "disable")
    .map(({ number, action, date, entry }) => ({
      number,
      action,
      date,
      version: entry?.version ?? null,
    }));
}

function removalOf(rows: Rows, { kind, name, options }: Reading, locked?: InstalledSkill): Step[] {
  if (locked) return [STEPS.remove({ name: locked.name, scope: options.scope.kind })];
  const skill = kind === "folder" && rows.catalogue.skills.find((one) => pathOf(one) === name);
  return skill && skill.distribution === "unmanaged"
    ? [STEPS.quarantine(rows.idOf(skill), skill.name)]
    : [];
}

/** The queue has only the bytes of a refused install. Once allowed, they are taken from their source. */
function installOf({ kind, decision, subject, components, options }: Reading): Step[] {
  if (kind !== "waiting" || !decision.allowed || components || !subject.origin) return [];
  const button = buttonFor(stepOn("install", { scope: options.scope.kind }, subject), {});
  return button ? [button] : [];
}

function noticesOn(
  { workspace }: LiveLibrary,
  { decision, asked }: Reading,
  { ban }: Dossier,
): Notice[] {
  if (ban) return [banNotice(workspace, ban)];
  if (decision.allowed || decision.approvable) return [];
  const { message, hint, steps = [] } = problemOf(refusalOf(decision), { review: asked });
  return [{ tone: "bad", message: withShortPaths(workspace, message), detail: hint, steps }];
}

function warningsOn({ warnings, subject, shareable }: Reading, { comparison }: Dossier): string[] {
  const isLost = comparison !== null && comparison.files === null;
  return [
    ...warnings,
    ...(isLost ? ["The earlier files are not on this machine, so all of it is shown."] : []),
    ...(shareable ?? subject.tree).omitted.map(
      ({ path, reason }) => `${path} is left out: ${describeOmission(reason)}.`,
    ),
  ];
}
