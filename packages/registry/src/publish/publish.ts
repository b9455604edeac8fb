import type { OwnSkill } from "@skillberth/discover";
import {
  ExportCache,
  ExportError,
  exportOptionsFor,
  type PreparedExport,
  packBundle,
  prepareExport,
  type SigningKey,
} from "@skillberth/export";
import {
  advise,
  type Diagnostic,
  expected,
  hintOf,
  listSome,
  next,
  type Profile,
  refused,
  type SkillberthError,
  wordHint,
} from "@skillberth/schema";
import { type Account, type Ownership, openAccount } from "@skillberth/standing";
import {
  type WeighedFinding,
  type WeighedReport,
  weighReport,
  withMatches,
} from "@skillberth/trust";
import { compareVersions, diffTrees, sameContent } from "@skillberth/versions";
import { hasCode } from "../failures.js";
import { fetchBytes } from "../http/client.js";
import { holderAfter } from "../registries/hands.js";
import { openRegistry, writerOf } from "../registries/open.js";
import type { Registry, Release } from "../registries/registry.js";
import { findRelease, latestRelease, loadRelease } from "../registries/releases.js";
import { type Session, withSession } from "../session.js";
import type { SourceOptions } from "../sources/source.js";
import { checkDecision, checkFitness, clashOf, diagnoseExport, problem } from "./checks.js";
import { type Claim, claimName, homesOf } from "./claim.js";
import { describeRelease, executablesOf } from "./release.js";

export interface PublishOptions extends SourceOptions {
  /** Default: the configuration's. */
  profile?: Profile;
  key?: SigningKey;
  /** Vetting rules whose blocking findings the author has read and accepts. */
  accept?: readonly string[];
  /** Take over a name that another repository or key published. */
  transfer?: boolean;
  /** Whose library a skill was written in. Default: what its standing says. */
  ownershipOf?(path: string): Ownership;
  /** A last check of a new release that policy permits. It throws to hold the skill back. */
  check?(prepared: PreparedExport): Promise<void>;
  onProgress?(publication: Publication): void;
}

export interface Publication {
  name: string;
  path: string;
  version: string | null;
  digest: string | null;
  /** On a dry run, `published` is what would be. */
  status: "published" | "unchanged" | "failed";
  diagnostics: Diagnostic[];
  findings: WeighedFinding[];
  unusedAcceptances: WeighedReport["unusedAcceptances"];
  warnings: string[];
  error: SkillberthError | null;
}

export interface PublishReport {
  registry: string;
  skills: Publication[];
  /** Why the registry's indexes are out of date. What was published can be installed by name. */
  indexError: SkillberthError | null;
}

interface Run {
  options: PublishOptions;
  registry: Registry;
  account: Account;
  cache: ExportCache;
  session: Session;
}

const MAX_FILES_SHOWN = 5;

/** Releases each skill whose version is new. One that fails does not hold back the others. */
export function publishSkills(
  skills: readonly OwnSkill[],
  options: PublishOptions,
): Promise<PublishReport> {
  const { workspace, config, dryRun } = options;
  return withSession(options, async (session) => {
    const registry = await openRegistry(session, options.registry, { mayBeNew: true });
    // A pull request can be checked against a registry that it has no way to write to.
    const writer = dryRun ? null : writerOf(registry);
    const fetch = (url: string): Promise<Buffer> =>
      fetchBytes(url, { env: workspace.env, network: config.network });
    const account = await openAccount(workspace, { fetch, dryRun });
    if (account.policyFault) throw account.policyFault;

    const cache = new ExportCache();
    let outage: SkillberthError | null = null;
    const results: Publication[] = [];
    const run = { options, registry, account, cache, session };
    try {
      for (const skill of skills) {
        const result = await attempt(skill, outage ?? clashOf(skill, skills), run);
        // Asking again for each further skill would only repeat the wait.
        if (hasCode(result.error, "source-unreachable")) outage = result.error;
        results.push(result);
        options.onProgress?.(result);
      }
    } finally {
      await account.close();
    }
    const indexError = (await writer?.finish().catch(expected)) ?? null;
    return { registry: registry.location, skills: results, indexError };
  });
}

async function attempt(
  skill: OwnSkill,
  obstacle: SkillberthError | null,
  run: Run,
): Promise<Publication> {
  const { name, path, header } = skill;
  const result: Publication = {
    name,
    path,
    version: header.version,
    digest: null,
    status: "failed",
    diagnostics: [],
    findings: [],
    unusedAcceptances: [],
    warnings: [],
    error: null,
  };
  try {
    if (obstacle) throw obstacle;
    result.status = await publishOne(skill, result, run);
  } catch (error) {
    result.error = expected(error);
    if (error instanceof ExportError) result.diagnostics = [...error.diagnostics];
  }
  return result;
}

/** Export, validate, vet, sign, upload. What is learnt on the way is kept in `result`. */
async function publishOne(
  skill: OwnSkill,
  result: Publication,
  run: Run,
): Promise<Publication["status"]> {
  const { options, registry, account, cache, session } = run;
  const { workspace, config, key, accept = [], transfer, dryRun } = options;
  const profile = options.profile ?? (config.publish.profile as Profile);

  const prepared = await prepareExport(skill.path, {
    ...exportOptionsFor(workspace, skill.path),
    cache,
  });
  const { name, tree } = prepared;
  result.digest = tree.digest;
  result.diagnostics = diagnoseExport(skill, prepared, profile, config.validate?.mute ?? []);
  const version = checkFitness(skill, prepared, result.diagnostics, profile);

  const standing = account.standingOf({ path: skill.path, scope: skill.scope.kind });
  const signer = key?.publicKey ?? null;
  const exported = { tree, signer, own: options.ownershipOf?.(skill.path) };
  const ban = standing.banOn(exported);
  if (ban) throw refused("blacklisted", ban.message, hintOf(ban));

  const releases = await registry.releases(name);
  if (await isPublished(prepared, findRelease(releases, version), result, run)) return "unchanged";

  const { scope } = skill;
  const homes = await session.once(["homes", scope.root], async () => homesOf(workspace, scope));
  const described = describeRelease(skill, prepared, { version, signer, now: workspace.now() });
  // A rehearsal, as on a pull request, is not given the key.
  const signed =
    dryRun && !key ? { ...described, signer: holderAfter(releases)?.signer ?? null } : described;
  const admit = (earlier: readonly Release[]): Claim =>
    claimName(name, signed, earlier, { homes, transfer });
  const { publishedFrom, warning } = admit(releases);

  const { report, decision } = await standing.assess(exported);
  let weighed = weighReport(
    await account.policyOf(standing.scope),
    decision,
    report,
    workspace.now(),
  );
  if (weighed.unusedAcceptances.length > 0) {
    // One may be for a file that export leaves out.
    weighed = withMatches(weighed, (await standing.assess()).report.findings);
  }
  result.findings = weighed.findings;
  result.unusedAcceptances = weighed.unusedAcceptances;
  checkDecision(decision, accept);
  await options.check?.(prepared);

  if (warning) result.warnings.push(warning);
  if (signed.signer !== signer) {
    result.warnings.push(`${name} will have to be signed by ${signed.signer}.`);
  }
  const latest = latestRelease(releases);
  if (latest && compareVersions(version, latest.version) === -1) {
    result.warnings.push(`${name}@${version} is below ${latest.version}, which stays the latest.`);
  } else if (latest?.deprecated) {
    result.warnings.push(`${name}@${latest.version} is deprecated, and ${version} will not be.`);
  }
  if (dryRun) return "published";

  const release = { ...described, publishedFrom };
  const bundle = await packBundle(prepared, { privateKey: key?.privateKey });
  if (await writerOf(registry).add({ name, release, tree, bundle, admit })) return "published";
  // Another publisher got there first, perhaps with the same content.
  await isPublished(prepared, findRelease(await registry.releases(name), version), result, run);
  return "unchanged";
}

/** Whether this version is out already. Throws if it is, with other content. */
async function isPublished(
  prepared: PreparedExport,
  release: Release | undefined,
  { warnings }: Publication,
  { registry, options }: Run,
): Promise<boolean> {
  if (!release) return false;
  const { name, tree } = prepared;
  const label = `${name}@${release.version}`;
  const bump = next("bump", { subject: name });

  if (release.digest !== tree.digest) {
    const published = (await loadRelease(registry, name, release, options.config.limits)).tree;
    if (!sameContent(published, tree)) {
      const changed = diffTrees(published, tree).map(({ path }) => path);
      throw problem(
        "version-exists",
        `${label} is already published with other content: ${listSome(changed, MAX_FILES_SHOWN)} changed.`,
        advise`A published version never changes. Use ${bump}, then publish again.`,
      );
    }
    warnings.push(
      wordHint(advise`${label} differs only in line endings; use ${bump} to publish those.`),
    );
  }
  if (executablesOf(prepared).join("\n") !== release.executables.join("\n")) {
    warnings.push(
      wordHint(advise`${label} has other executable bits; use ${bump} to publish those.`),
    );
  }
  if (options.key && options.key.publicKey !== release.signer) {
    warnings.push(
      wordHint(advise`${label} is not signed with this key; use ${bump} to publish one that is.`),
    );
  }
  if (release.yanked) warnings.push(`${label} stays yanked: ${release.yanked}`);
  return true;
}
