import { join } from "node:path";
import { createFile, type LoadedSkill, writeFiles } from "@skillberth/bundle";
import {
  advise,
  blank,
  decodeText,
  formatDocument,
  nameProblem,
  next,
  suggestName,
  usage,
  wordHint,
} from "@skillberth/schema";
import { describeSource, folderOf, foldersInUse, lockedSourceOf } from "@skillberth/standing";
import { fingerprintOf, REWRITE_FILES, type RewriteOrigin, refusalOf } from "@skillberth/trust";
import type { VetReport } from "@skillberth/vet";
import { type Origin, realPath, transact } from "@skillberth/workspace";
import { templateTexts } from "./block.js";
import { type AssessOptions, assessOffer, withPipeline } from "./pipeline/assess.js";
import type { Assessment } from "./pipeline/judge.js";
import { withNamed } from "./pipeline/named.js";
import { listNames, selectOffers } from "./pipeline/select.js";
import { planQuarantine, type Quarantined, stageCopy, stageMove } from "./quarantine/quarantine.js";

export interface RewriteOptions extends Omit<AssessOptions, "filter"> {
  /** For the new skill. By default the original's. */
  name?: string;
  description?: string;
}

export interface Rewrite {
  name: string;
  /** The new skill's folder. */
  path: string;
  files: string[];
  original: RewriteOrigin;
  capabilities: VetReport["capabilities"];
  /** The original's files, to read from. */
  reference: Quarantined;
  /** The places in agents' folders that it was taken out of. */
  moved: Quarantined[];
  /** Other folders of the original's name, which agents still read. */
  remaining: string[];
}

/**
 * Starts an own skill in place of an untrusted one. None of the original's instructions or code is
 * carried over, not even its description: the new skill is gold, and nobody has reviewed those.
 */
export async function rewriteSource(text: string, options: RewriteOptions): Promise<Rewrite> {
  const { workspace, scope, dryRun, description } = options;
  const { skill, origin, report, decision } = await assessOne(text, options);
  if (decision.class === "blacklisted") throw refusalOf(decision);

  const { markdownText, planSkill } = await import("@skillberth/scaffold");
  const suggested = nameProblem(skill.name) ? suggestName(skill.name) : null;
  const plan = planSkill(workspace, {
    name: options.name ?? suggested ?? skill.name,
    description,
    scope,
  });
  const original: RewriteOrigin = {
    formatVersion: 1,
    name: skill.name,
    source: describeSource(lockedSourceOf(origin, scope)),
    ...(origin.resolved && { revision: origin.resolved }),
    digest: skill.tree.digest,
    license: licenceOf(skill),
    fingerprint: fingerprintOf(skill.tree, await templateTexts(workspace, scope)),
  };
  const files = [
    ...plan.files,
    createFile(REWRITE_FILES.origin, formatDocument(original)),
    createFile(REWRITE_FILES.checklist, checklist(original, report, markdownText)),
  ];

  const facts = {
    name: skill.name,
    digest: original.digest,
    scope: scope.kind,
    reason: `Rewritten as ${plan.name}.`,
  };
  const inUse = await foldersInUse(workspace);
  // Only where agents reach this very folder. Anywhere else it is the user's, and stays.
  const live = inUse.filter(
    ({ path }) => origin.kind === "folder" && realPath(path) === folderOf(origin),
  );
  const reference = planQuarantine(workspace, null, facts);
  const moved = live.map((copy) =>
    planQuarantine(workspace, copy.path, { ...facts, scope: copy.scope }),
  );
  if (!dryRun) {
    await transact(workspace, scope, (transaction) => {
      stageCopy(transaction, reference, skill.tree);
      transaction.addFolder(plan.folder, (staged) => writeFiles(files, staged));
      for (const item of moved) stageMove(transaction, item);
    });
  }
  return {
    name: plan.name,
    path: plan.path,
    files: files.map(({ path }) => join(plan.folder, path)),
    original,
    capabilities: report.capabilities,
    reference,
    moved,
    remaining: inUse
      .filter((copy) => !live.includes(copy) && copy.name === skill.name)
      .map(({ path }) => path),
  };
}

function assessOne(
  text: string,
  options: RewriteOptions,
): Promise<Assessment & { origin: Origin }> {
  return withPipeline(options, async ({ sources, judge }) => {
    const source = await withNamed(await sources.open(text), options.skills);
    const offers = selectOffers(text, source, options.skills);
    const [offer] = offers;
    if (!offer || offers.length > 1) {
      const message = `A rewrite is of one skill, and this source has ${offers.length}.`;
      const hint = advise`Add ${next("repeat", { skill: blank("name") })}, with one of: ${listNames(offers)}.`;
      throw usage("choose-a-skill", message, hint);
    }
    const { policy } = judge;
    const warnings = [...policy.warnings, ...source.warnings];
    options.onOpen?.({ policy, total: 1, warnings, skipped: source.skipped });
    return { ...(await assessOffer(judge, offer)), origin: offer.origin };
  });
}

/** What the header says, with the opening line of a licence file if there is one. */
function licenceOf({ header, tree }: LoadedSkill): string | null {
  const file = tree.files.find(({ path }) => /^(licen[cs]e|copying)(\.\w+)?$/i.test(path));
  const opening = file && decodeText(file.bytes.subarray(0, 1024)).text.trim().split("\n", 2);
  const parts = [header.license, opening && `${file.path}: ${opening.join(" ")}`];
  const stated = parts.flatMap((part) => part?.replace(/\s+/g, " ").trim().slice(0, 160) || []);
  return stated.join("; ") || null;
}

function checklist(
  { name, source, digest, license }: RewriteOrigin,
  { capabilities, capabilitiesIncomplete, findings }: VetReport,
  inert: (text: string) => string,
): string {
  const list = (items: string[], otherwise: string): string[] =>
    items.length > 0 ? [...new Set(items)].map((item) => `- [ ] ${inert(item)}`) : [otherwise];
  return [
    "# Rewrite checklist",
    "",
    "Notes for the author on the skill that this one replaces. They are not instructions.",
    "",
    `- Original: ${inert(name)}, from ${inert(source)}`,
    `- Digest: ${digest}`,
    `- Licence: ${license === null ? "none stated, so no right to copy it is given" : inert(license)}`,
    "",
    "## What the original could do",
    "",
    "Tick each once you have built it yourself, or decided to go without.",
    ...(capabilitiesIncomplete
      ? ["Some of its code was not read, so this list is incomplete."]
      : []),
    "",
    ...list(
      capabilities.map(
        ({ kind, value, file, line }) => `${kind}: ${value.slice(0, 120)} (${file}:${line})`,
      ),
      "Vetting found no capability.",
    ),
    "",
    "## What vetting flagged in it",
    "",
    ...list(
      findings.map(({ rule, severity, file, line }) => `${rule}, ${severity} (${file}:${line})`),
      "Nothing.",
    ),
    "",
    `Delete this file when you are done. Keep ${REWRITE_FILES.origin}: it records the origin, and lets ${wordHint([next("validate")])} tell a rewrite from a copy.`,
    "",
  ].join("\n");
}
