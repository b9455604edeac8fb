// The slow half of `summarise`, which opens the account.
import { basename, dirname, join, resolve } from "node:path";
import type { Skipped } from "@skillberth/discover";
import { expected } from "@skillberth/schema";
import { policyPaths } from "@skillberth/trust";
import type { Workspace } from "@skillberth/workspace";
import { type Account, openAccount } from "../account.js";
import type { Folder } from "../folders.js";
import { foreignLockPaths, readForeignOrigins } from "../foreign-lock.js";
import { lockPath } from "../lock/format.js";
import { foldersUpTo } from "../marks.js";
import { receiptPath } from "../receipt.js";
import type { Standing } from "../standing.js";
import { treePath } from "../store.js";
import { type Basis, type Grounds, stampOfBasis } from "./basis.js";
import type { Kept, SummaryCache } from "./cache.js";
import { Premises, reviewsBehind } from "./premises.js";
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
    const basisFor = (digests: readonly string[]): string | null =>
      isOurs && lastsTheDay(account, { digests }) ? (this.cache.basis?.stamp ?? null) : null;

    if (kept?.role === role && kept.premises === premises.of(folder, path, kept.digests)) {
      const basis = basisFor(kept.digests);
      if (kept.basis !== basis) this.cache.set(path, { ...kept, basis });
      return kept.summary;
    }

    await this.options.onRead?.();
    const readAt = Date.now();
    const standing = account.standingOf(folder);
    const summary = await summaryOf(standing, account);
    const { stamped, digests } = await stampsOf(standing, account, readAt);
    const basis = basisFor(digests);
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

/**
 * For a caller that keeps an answer of its own. Null when stamps cannot vouch for it. `name` is the
 * one that was decided on, under which reviews of other versions may have accepted a finding.
 */
export async function groundsOf(
  standing: Standing,
  account: Account,
  readAt: number,
  name?: string,
): Promise<Grounds | null> {
  const { stamped, digests } = await stampsOf(standing, account, readAt, name);
  if (!lastsTheDay(account, { digests, name })) return null;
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
  account: Account,
  readAt: number,
  name?: string,
): Promise<{ stamped: Stamped | null; digests: string[] }> {
  const { workspace } = account;
  const { paths, digests } = await standing.grounds();
  const records = digests.flatMap((digest) => treePath(workspace, digest) ?? []);
  const reviews = reviewsBehind(account, { digests, name });
  const tops = [...paths, ...records, ...(reviews?.paths ?? [])];
  const canVouch = !standing.fault && reviews !== null;
  return { stamped: canVouch ? stampBelow(standing.path, tops, readAt) : null, digests };
}

/** A basis lasts to the end of the day, and a review may name an hour. */
function lastsTheDay(account: Account, skill: Parameters<typeof reviewsBehind>[1]): boolean {
  return reviewsBehind(account, skill)?.lapsesToday === false;
}

async function summaryOf(standing: Standing, { policyFault }: Account): Promise<Summary> {
  const { state, found, source, fault } = standing;
  const known = { state, digest: found?.digest ?? null, source };
  try {
    const trust = policyFault ? null : await standing.trust();
    return { ...known, trust, original: await standing.original(), fault: fault?.message ?? null };
  } catch (error) {
    // A review of these bytes is damaged, which need not stop the list.
    return { ...known, trust: null, original: null, fault: expected(error).message };
  }
}

function warningsOf(account: Account): string[] {
  const fault = account.policyFault;
  const ofPolicy = fault
    ? [`${fault.message} Until that is mended, no skill's trust is known.`]
    : account.policy.warnings;
  const unread: Skipped[] = [];
  for (const { scope } of account.scopes) readForeignOrigins(account.workspace, scope, unread);
  const ofOthers = unread.map(({ reason }) => `${reason} Its skills' sources are not known.`);
  return [...ofPolicy, ...account.warnings, ...ofOthers];
}

/** Null when stamps cannot vouch for what the account was opened with. */
function basisOf(account: Account, paths: readonly string[], readAt: number): Basis | null {
  const { workspace, scopes, policyFault } = account;
  // What a conflicted lock comes to depends on git's index too.
  if (policyFault || scopes.some(({ conflicted }) => conflicted)) return null;

  const ofScopes = scopes.flatMap(({ scope }) => [
    lockPath(scope),
    receiptPath(workspace, scope),
    join(scope.stateDir, "config.json"),
    ...foreignLockPaths(workspace, scope),
  ]);
  const files = [...policyPaths(account.policy), ...ofScopes, ...cloneMarksIn(account, paths)];
  if (!areSettled(files, readAt)) return null;

  const layers = account.policy.layers.filter(({ file }) => !file.includes("://"));
  const listed = [...new Set(layers.map(({ file }) => dirname(file)))];
  const wanted = account.foldersBesides([]).map(({ path }) => path);
  const stamp = stampOfBasis({ files, listed }, workspace);
  return { files, listed, stamp, wanted, warnings: warningsOf(account) };
}

/** Where a repository above an own skill would show. One in its own folder changes its stamp. */
function cloneMarksIn({ libraries }: Account, paths: readonly string[]): string[] {
  const folders = new Set(paths.flatMap((path) => foldersUpTo(libraries, path).slice(1)));
  return [...folders].map((folder) => join(folder, ".git"));
}
