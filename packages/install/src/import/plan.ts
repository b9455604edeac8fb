import { isAbsolute } from "node:path";
import { loadedFrom } from "@skillberth/bundle";
import { sameContent } from "@skillberth/versions";
import { type Origin, parseSource } from "@skillberth/workspace";
import { expected, unsafe, usage } from "../failures.js";
import type { LockEntry } from "../lock.js";
import { lockedSourceOf } from "../origins.js";
import { assessOffer, type Pipeline } from "../pipeline/assess.js";
import type { Offer } from "../pipeline/sources.js";
import { admit, entryFor } from "../plan/admit.js";
import type { Plan } from "../plan/model.js";
import { type Planner, type PlanOptions, planWith } from "../plan/planner.js";
import { type ForeignEntry, matchesHash, readForeignLock } from "./foreign-lock.js";
import { listUnmanaged, readCopies, type Unmanaged } from "./unmanaged.js";

/**
 * Puts skills that were installed by hand or by the `skills` installer in the lock, where they lie.
 * What that installer's lock names and no folder holds is installed from its source.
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
      throw usage("skill-not-found", message, "`skillberth import --dry-run` shows what there is.");
    }

    const wanted = names.length > 0 ? names : [...known];
    for (const name of wanted) {
      const [skill, entry] = [found.get(name), byFolder.get(name) ?? foreign.get(name)];
      try {
        if (planner.lock.has(planner.spell(name)))
          planner.leave(name, "current", "already in the lock");
        else if (skill) await adopt(planner, pipeline, skill, entry);
        else if (entry) await fetchAbsent(planner, pipeline, name, entry);
      } catch (error) {
        planner.fail(name, error);
      }
      options.onProgress?.(name, wanted.length);
    }
  });
}

async function adopt(
  planner: Planner,
  pipeline: Pipeline,
  unmanaged: Unmanaged,
  entry: ForeignEntry | undefined,
): Promise<void> {
  const { name } = unmanaged;
  const { judge } = pipeline;
  const { trees, agents, problems } = readCopies(planner, unmanaged);
  planner.warnings.push(...problems.map((problem) => `Not adopted: ${problem}`));
  const [tree] = trees;
  if (!tree || agents.length === 0) return;

  const warnings = trees.some((other) => !sameContent(other, tree))
    ? ["Its copies differ. The first is the baseline, and the others count as edited."]
    : [];
  const offer = entry && (await offerOrWarn(pipeline, name, entry, warnings));
  const fromSource = offer && (await assessOffer(judge, offer, [name]));
  // The source is the baseline only while it still has what was installed from it.
  const confirmed =
    fromSource &&
    (sameContent(fromSource.skill.tree, tree) || matchesHash(fromSource.skill.tree, entry.hash));
  const claimed = offer?.origin ?? claimedOrigin(planner, name, entry);
  const assessment = confirmed
    ? fromSource
    : await judge.assess(judge.unproven(loadedFrom(tree, name), claimed), [name]);
  for (const copy of trees) judge.refuseBanned(copy, name);

  if (confirmed && !sameContent(assessment.skill.tree, tree)) {
    warnings.push("It differs from its source. The differences count as local edits.");
  } else if (!confirmed && claimed && !matchesHash(tree, entry?.hash ?? null)) {
    warnings.push(
      "Edits made so far cannot be told from its source's changes: read the next update's diff.",
    );
  }
  const source = claimed
    ? lockedSourceOf(confirmed ? claimed : { ...claimed, resolved: undefined }, planner.scope)
    : { kind: "adopted" as const, location: "", path: "" };
  const after: LockEntry = {
    ...entryFor(name, { source, selfContained: false }, assessment),
    agents,
    targets: agents,
    mode: "copy",
    pinned: entry?.pinned ? {} : undefined,
  };
  try {
    const permitted = { assessment, ...judge.permit(assessment) };
    const from = confirmed ? "source" : "disk";
    planner.record(
      { name, action: "import", before: null, after },
      { ...permitted, from },
      { warnings },
    );
  } catch (error) {
    planner.warnings.push(...warnings.map((warning) => `${name}: ${warning}`));
    planner.fail(name, error, { decision: assessment.decision, report: assessment.report });
  }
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
  admit(planner, pipeline, [offer, assessment], { agents, warnings });
}

async function offerFor(
  { sources }: Pipeline,
  name: string,
  { source, path }: ForeignEntry,
): Promise<Offer> {
  const { offers = [] } = source === null ? {} : await sources.open(source);
  const offer =
    offers.find(({ origin }) => origin.path === path) ??
    offers.find((it) => folderFor(it.name) === name || it.name === name);
  if (offer) return offer;
  const message = `The source that the other installer's lock gives for ${name} does not have it.`;
  throw unsafe("skill-missing", message, "Install it from where it is now.");
}

async function offerOrWarn(
  pipeline: Pipeline,
  name: string,
  entry: ForeignEntry,
  warnings: string[],
): Promise<Offer | undefined> {
  try {
    return await offerFor(pipeline, name, entry);
  } catch (error) {
    warnings.push(`Its source is unconfirmed: ${expected(error).message}`);
    return undefined;
  }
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
