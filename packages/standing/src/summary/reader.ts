// The slow half of `summarise`, which opens the account.
import { basename, dirname, join, resolve } from "node:path";
import { expected } from "@skillberth/schema";
import { hasExpired, type Policy, policyPaths } from "@skillberth/trust";
import { contains, realPath, type Workspace } from "@skillberth/workspace";
import { type Account, openAccount } from "../account.js";
import type { Folder } from "../folders.js";
import { foreignLockPaths } from "../foreign-lock.js";
import { lockPath } from "../lock/format.js";
import { receiptPath } from "../receipt.js";
import type { Standing } from "../standing.js";
import { treePath } from "../store.js";
import { type Basis, type Grounds, stampOfBasis } from "./basis.js";
import type { Kept, SummaryCache } from "./cache.js";
import { Premises } from "./premises.js";
import { areSettled, type Stamped, stampBelow } from "./stamps.js";
import {
  type AbsentFolder,
  roleOf,
  type Summaries,
  type SummariseOptions,
  type Summary,
} from "./summarise.js";

export class SummaryReader {
  readonly #premises = new Map<Account, Premises>();

  static async open(
    workspace: Workspace,
    cache: SummaryCache,
    paths: readonly string[],
    options: SummariseOptions,
  ): Promise<SummaryReader> {
    const readAt = Date.now();
    const account = await openAccount(workspace, { offline: true, dryRun: options.dryRun });
    cache.setBasis(basisOf(account, paths, readAt));
    return new SummaryReader(account, cache, options);
  }

  readonly #faults = new Set<string>();

  private constructor(
    private readonly account: Account,
    private readonly cache: SummaryCache,
    private readonly options: SummariseOptions,
  ) {}

  /** `kept` is an earlier answer whose files have not changed, though its premises may have. */
  async summaryOf(folder: Folder, kept: Kept | null): Promise<Summary> {
    const account = await this.#accountFor(folder);
    const premises = this.#premises.get(account) ?? new Premises(account);
    this.#premises.set(account, premises);
    const [path, role] = [account.placeOf(folder.path), roleOf(folder)];
    // Another project's lock and policy are no part of this one's basis, nor is a fault in them.
    const isOurs = account === this.account && this.#faults.size === 0;
    const basis = isOurs ? (this.cache.basis?.stamp ?? null) : null;

    if (kept?.role === role && kept.premises === premises.of(folder, path, kept.digests)) {
      if (kept.basis !== basis) this.cache.set(path, { ...kept, basis });
      return kept.summary;
    }

    await this.options.onRead?.();
    const readAt = Date.now();
    const standing = account.standingOf(folder);
    const summary = await summaryOf(standing, account);
    const { stamped, digests } = await stampsOf(standing, account, readAt);
    const terms = { role, basis, premises: premises.of(folder, path, digests), digests };
    this.cache.set(path, stamped && { ...stamped, ...terms, summary });
    return summary;
  }

  async finish(found: readonly Folder[]): Promise<Omit<Summaries, "summaries">> {
    const { account } = this;
    const absent: AbsentFolder[] = [];
    for (const { path, scope } of account.foldersBesides(found)) {
      const standing = account.standingOf({ path, scope });
      const { name = basename(path), version = null } = standing.wanted ?? {};
      absent.push({ path, scope, name, version, summary: await summaryOf(standing, account) });
    }
    if (!this.options.dryRun) this.cache.save();
    return { absent, warnings: [...warningsOf(account), ...this.#faults] };
  }

  /** A broken lock in a project below this one must not stop the list. `audit` stops at it. */
  async #accountFor(folder: Folder): Promise<Account> {
    try {
      return await this.account.accountFor(folder);
    } catch (error) {
      this.#faults.add(expected(error).message);
      return this.account;
    }
  }
}

/** For a caller that keeps an answer of its own. Null when stamps cannot vouch for it. */
export async function groundsOf(
  standing: Standing,
  account: Account,
  readAt: number,
): Promise<Grounds | null> {
  const { stamped } = await stampsOf(standing, account, readAt);
  const basis =
    stamped &&
    basisOf(
      account,
      stamped.paths.map((it) => resolve(standing.path, it)),
      readAt,
    );
  return (
    basis && { ...stamped, basis: { files: basis.files, listed: basis.listed, stamp: basis.stamp } }
  );
}

async function stampsOf(
  standing: Standing,
  { workspace }: Account,
  readAt: number,
): Promise<{ stamped: Stamped | null; digests: string[] }> {
  const { paths, digests } = await standing.grounds();
  const records = digests.flatMap((digest) => treePath(workspace, digest) ?? []);
  const tops = [...paths, ...records];
  return { stamped: standing.fault ? null : stampBelow(standing.path, tops, readAt), digests };
}

async function summaryOf(standing: Standing, { policyFault }: Account): Promise<Summary> {
  const { state, found, source, fault } = standing;
  return {
    state,
    digest: found?.digest ?? null,
    trust: policyFault ? null : await standing.trust(),
    source,
    original: await standing.original(),
    fault: fault?.message ?? null,
  };
}

function warningsOf(account: Account): string[] {
  const fault = account.policyFault;
  const ofPolicy = fault
    ? [`${fault.message} Until that is mended, no skill's trust is known.`]
    : account.policy.warnings;
  return [...ofPolicy, ...account.warnings];
}

/** Null when stamps cannot vouch for what the account was opened with. */
function basisOf(account: Account, paths: readonly string[], readAt: number): Basis | null {
  const { workspace, scopes, policyFault } = account;
  // What a conflicted lock comes to depends on git's index too.
  if (policyFault || scopes.some(({ conflicted }) => conflicted)) return null;
  if (lapsesLaterToday(account.policy, workspace.now())) return null;

  const ofScopes = scopes.flatMap(({ scope }) => [
    lockPath(scope),
    receiptPath(workspace, scope),
    join(scope.stateDir, "config.json"),
    ...foreignLockPaths(workspace, scope),
    ...cloneMarksIn(realPath(scope.skillsDir), paths),
  ]);
  const files = [...policyPaths(account.policy), ...ofScopes];
  if (!areSettled(files, readAt)) return null;

  const layers = account.policy.layers.filter(({ file }) => !file.includes("://"));
  const listed = [...new Set(layers.map(({ file }) => dirname(file)))];
  const wanted = account.foldersBesides([]).map(({ path }) => path);
  const stamp = stampOfBasis({ files, listed }, workspace);
  return { files, listed, stamp, wanted, warnings: warningsOf(account) };
}

/** A basis lasts to the end of the day, and a review may name an hour. */
function lapsesLaterToday({ reviews }: Policy, now: Date): boolean {
  const endOfDay = new Date(new Date(now).setUTCHours(23, 59, 59, 999));
  return reviews.some(({ review }) => !hasExpired(review, now) && hasExpired(review, endOfDay));
}

/** Where a repository above an own skill would show. One in its own folder changes its stamp. */
function cloneMarksIn(library: string, paths: readonly string[]): string[] {
  const folders = new Set<string>();
  for (const parent of new Set(paths.map(dirname))) {
    for (let above = parent; contains(library, above); above = dirname(above)) folders.add(above);
  }
  return [...folders].map((folder) => join(folder, ".git"));
}
