import { isAbsolute } from "node:path";
import { loadedFrom, refuseStandIns } from "@skillberth/bundle";
import type { Offer, Remedy } from "@skillberth/review";
import { assessOffer, type Pipeline, Sources } from "@skillberth/review";
import { advise, expected, next, unsafe, usage } from "@skillberth/schema";
import type { LockEntry } from "@skillberth/standing";
import {
  agentOfTarget,
  type ForeignEntry,
  lockedSourceOf,
  matchesHash,
  readForeignLock,
} from "@skillberth/standing";
import { sameContent } from "@skillberth/versions";
import { type Origin, parseSource } from "@skillberth/workspace";
import type { Central } from "../central.js";
import { admitUnasked, entryFor } from "../plan/admit.js";
import { theOnlyOf } from "../plan/builds.js";
import type { Plan } from "../plan/model.js";
import { type Planner, type PlanOptions, planWith } from "../plan/planner.js";
import { complete } from "./complete.js";
import { readStamp, withLaterReleases } from "./stamp.js";
import { type Copy, listUnmanaged, readCopies, type Unmanaged } from "./unmanaged.js";

/**
 * Puts skills that were installed by hand, by `skills` or `gh skill` in the lock, where they lie.
 * What such an installer's lock names and no folder holds is installed from its source.
 */
export function planImport(names: readonly string[], options: PlanOptions): Promise<Plan> {
  return planWith(options, async (planner, pipeline) => {
    const foreign = readForeignLock(planner.workspace, planner.scope);
    const fetched = [...foreign].filter(([, { source }]) => source && !isAbsolute(source));
    const present = listUnmanaged(planner, new Set(fetched.map(([name]) => name)));
    const byFolder = new Map([...foreign].map(([name, entry]) => [folderFor(name), entry]));
    const found = new Map(present.map((skill) => [skill.name, skill]));
    const known = new Set([...found.keys(), ...byFolder.keys(), ...planner.lock.keys()]);
    const unknown = names.find((name) => !known.has(name));
    if (unknown !== undefined) {
      const message = `No agent's folder here has a skill called "${unknown}".`;
      throw usage(
        "skill-not-found",
        message,
        advise`See what there is with ${next("import", { scope: planner.scope, dryRun: true })}.`,
      );
    }

    const wanted = names.length > 0 ? names : [...known];
    // What lies here already has nothing to wait for, and is looked for among the youngest too.
    const tracing = { ...pipeline, sources: new Sources(options) };
    try {
      for (const name of wanted) {
        const [skill, entry] = [found.get(name), byFolder.get(name) ?? foreign.get(name)];
        try {
          if (planner.buildsOf(planner.spell(name)).length > 0)
            planner.leave(name, "current", "already in the lock");
          else if (skill) await adopt(planner, tracing, skill, entry);
          else if (entry) await fetchAbsent(planner, pipeline, name, entry);
        } catch (error) {
          planner.fail(name, error);
        }
        options.onProgress?.(name, wanted.length);
      }
    } finally {
      await tracing.sources.close();
    }
  });
}

async function adopt(
  planner: Planner,
  pipeline: Pipeline,
  unmanaged: Unmanaged,
  locked: ForeignEntry | undefined,
): Promise<void> {
  const { name } = unmanaged;
  const { judge } = pipeline;
  const { copies, targets, problems } = readCopies(planner, unmanaged);
  planner.warnings.push(...problems.map((problem) => `Not adopted: ${problem}`));
  const [first] = copies;
  if (!first || targets.length === 0) return;
  for (const copy of copies) judge.refuseBanned(copy.tree, name);

  const warnings: string[] = [];
  const stamp = readStamp(first.tree, planner.workspace);
  const entry = stamp && isStampedHere(planner, stamp, locked) ? stamp : locked;
  const { newest, baseline } = entry ? await trace(pipeline, name, entry, first, warnings) : {};
  const offer = baseline?.offer ?? newest;
  const claimed = offer?.origin ?? claimedOrigin(planner, name, entry);
  const evidence = baseline
    ? await judge.evidenceOf(baseline.offer, baseline.skill)
    : judge.unproven(loadedFrom(first.tree, name), claimed);
  const assessment = await judge.assess(evidence, [name]);
  const { tree } = assessment.skill;
  const completed = copies.map((copy) => complete(copy, baseline ? tree : copy.tree));

  for (const copy of completed) refuseStandIns(copy.tree.files, copy.path);
  for (const copy of completed.filter((it) => !sameContent(it.tree, tree))) {
    const other = baseline ? "its source" : first.path;
    warnings.push(`${copy.path} differs from ${other}. The differences count as local edits.`);
  }
  if (!baseline && claimed && !matchesHash(tree, entry?.hash ?? null)) {
    warnings.push(
      "Edits made so far cannot be told from its source's changes: read the next update's diff.",
    );
  }
  const source = claimed
    ? lockedSourceOf(baseline ? claimed : { ...claimed, resolved: undefined }, planner.scope)
    : { kind: "adopted" as const, location: "", path: "" };
  const followed = entry === stamp && !stamp?.pinned ? withLaterReleases(source) : source;
  const after: LockEntry = {
    ...entryFor(name, { source: followed, selfContained: false }, assessment),
    plugins: offer ? await judge.plugins.recordsOf(offer) : undefined,
    agents: [...new Set(targets.map(agentOfTarget))],
    targets,
    mode: "copy",
    pinned: entry?.pinned ? {} : undefined,
  };
  const remedy: Remedy = (approval) => {
    const { scope } = planner;
    const vet = next("vet", { subject: first.path, scope });
    const again = next("import", { subject: name, scope, ...approval });
    const source =
      baseline && next("trust-add", { subject: baseline.offer.origin.location, scope });
    const trust = source
      ? advise` If its source is your team's, ${source} covers all of its skills.`
      : "";
    return advise`Read it with ${vet}, then use ${again}.${trust}`;
  };
  try {
    // A header is part of the skill, so what it claims must not bring other bytes past policy.
    const strangers = locked?.source ? [] : completed.filter((it) => !sameContent(it.tree, tree));
    for (const copy of baseline ? strangers : []) {
      const found = judge.unproven(loadedFrom(copy.tree, name), claimed);
      judge.permit(await judge.assess(found, [name]), { remedy });
    }
    const permit = judge.permit(assessment, { remedy });
    const mended = [...new Set(completed.flatMap((copy) => copy.mended))];
    if (mended.length > 0) {
      warnings.push(
        `The other installer changed or lost the content or executable bit of ${mended.join(", ")}, which this puts back.`,
      );
    }
    planner.record(
      { name, action: "import", before: null, after },
      { assessment, ...permit, from: baseline ? "source" : "disk" },
      { warnings },
      {
        spots: completed.flatMap(({ spot }) => spot ?? []),
        receipt: new Map(planner.targets.spotsOf(name, after).map(({ path }) => [path, after])),
      },
    );
  } catch (error) {
    planner.warnings.push(...warnings.map((warning) => `${name}: ${warning}`));
    planner.fail(name, error, { decision: assessment.decision, report: assessment.report });
  }
}

/**
 * Looks for the bytes that a copy was installed from: at its source now, else in that source's
 * history, since the other lock records no commit.
 */
async function trace(
  pipeline: Pipeline,
  name: string,
  entry: ForeignEntry,
  copy: Copy,
  warnings: string[],
): Promise<{ newest?: Offer; baseline?: Central }> {
  const match = async (offer: Offer): Promise<Central | undefined> => {
    const skill = await offer.load();
    const isIt =
      sameContent(skill.tree, complete(copy, skill.tree).tree) ||
      matchesHash(skill.tree, entry.hash);
    return isIt ? { offer, skill } : undefined;
  };
  let newest: Offer | undefined;
  try {
    newest = await offerFor(pipeline, name, entry);
    const current = await match(newest);
    if (current) return { newest, baseline: current };
    for await (const offer of pipeline.sources.historyOf(newest)) {
      const baseline = await match(offer);
      if (baseline) return { newest, baseline };
    }
    warnings.push("Its source no longer has the bytes that were installed from it.");
  } catch (error) {
    warnings.push(`Its source is unconfirmed: ${expected(error).message}`);
  }
  return { newest };
}

async function fetchAbsent(
  planner: Planner,
  pipeline: Pipeline,
  name: string,
  entry: ForeignEntry,
): Promise<void> {
  const offer = await offerFor(pipeline, name, entry);
  const assessment = await assessOffer(pipeline.judge, offer);
  const agents = planner.targets.chooseAgents([], pipeline.sources.config.agents);
  const warnings = matchesHash(assessment.skill.tree, entry.hash)
    ? []
    : ["Its source has changed since the other lock was written."];
  await admitUnasked(planner, pipeline, [offer, assessment], { agents, warnings });
}

async function offerFor(
  { sources }: Pipeline,
  name: string,
  { source, path, hash }: ForeignEntry,
): Promise<Offer> {
  const { offers = [] } = source === null ? {} : await sources.open(source);
  const namesakes = offers.filter((it) => folderFor(it.name) === name || it.name === name);
  const offer =
    offers.find(({ origin }) => origin.path === path) ?? (await withHash(namesakes, hash));
  if (offer) return offer;
  const message = `The source that the other installer's lock gives for ${name} does not have it.`;
  throw unsafe("skill-missing", message, "Install it from where it is now.");
}

/** Among different skills of one name, only the recorded hash can say which was installed. */
async function withHash(namesakes: readonly Offer[], hash: string | null): Promise<Offer | null> {
  for (const offer of namesakes.length > 1 ? namesakes : []) {
    if (matchesHash((await offer.load()).tree, hash)) return offer;
  }
  return theOnlyOf(namesakes);
}

/** A stamp can also come along from upstream, in a skill that a lock has from somewhere else. */
function isStampedHere(
  { workspace }: Planner,
  stamp: ForeignEntry,
  locked?: ForeignEntry,
): boolean {
  if (!locked?.source || !stamp.source) return true;
  return parseSource(locked.source, workspace).id === parseSource(stamp.source, workspace).id;
}

function claimedOrigin({ workspace }: Planner, name: string, entry?: ForeignEntry): Origin | null {
  if (!entry?.source) return null;
  const { kind, id, location, subpath, ref } = parseSource(entry.source, workspace);
  const path = entry.path ?? (kind === "well-known" ? name : subpath);
  return { kind, id, location, path, ref };
}

/** The folder that the other installer makes of a name. */
function folderFor(name: string): string {
  return (
    name
      .toLowerCase()
      .replace(/[^a-z0-9._]+/g, "-")
      .replace(/^[.-]+|[.-]+$/g, "") || name
  );
}
