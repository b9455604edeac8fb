// What lists show of each folder's standing. Working that out reads every file, so the answer is
// kept until a file, the folder's entry in the lock or the receipt, or the policy changes.
import { basename, dirname, join } from "node:path";
import { sha256 } from "@skillberth/bundle";
import { expected } from "@skillberth/schema";
import { hasExpired, type Policy, type TrustClass } from "@skillberth/trust";
import { version } from "../package.json";
import type { Account } from "./account.js";
import type { Folder } from "./folders.js";
import type { State } from "./placements.js";
import { stampBelow, stampOf } from "./stamps.js";
import type { SkillSource, Standing } from "./standing.js";
import { treePath } from "./store.js";
import { SummaryCache } from "./summary-cache.js";

export interface Summary {
  state: State;
  /** Of the bytes found. Null when there are none, or they cannot be read. */
  digest: string | null;
  /** Of the bytes found. Null also while the policy cannot be read. */
  trust: TrustClass | null;
  source: SkillSource | null;
  /** The own skill that it was installed from, and whether that has changed since. */
  original: { path: string; hasChanged: boolean } | null;
  /** Why it could not be read. */
  fault: string | null;
}

export async function summaryOf(standing: Standing, hasPolicy = true): Promise<Summary> {
  const { state, found, source, fault } = standing;
  return {
    state,
    digest: found?.digest ?? null,
    trust: hasPolicy ? await standing.trust() : null,
    source,
    original: await standing.original(),
    fault: fault?.message ?? null,
  };
}

/** `summaryOf` each folder. One whose files and premises are as they were is not read again. */
export async function summarise(
  account: Account,
  folders: readonly Folder[],
  onRead: () => unknown = () => {},
): Promise<Summary[]> {
  const cache = new SummaryCache(account.workspace);
  const premisesIn = new Map<Account, Premises>();
  const summaries: Summary[] = [];

  for (const folder of folders) {
    const answering = folder.root?.elsewhere ? await otherAccount(account, folder) : account;
    const premises = premisesIn.get(answering) ?? new Premises(answering);
    premisesIn.set(answering, premises);
    const path = answering.placeOf(folder.path);

    const kept = cache.get(path);
    const hasSamePremises = kept && kept.premises === premises.of(folder, path, kept.digests);
    if (hasSamePremises && kept.stamp === stampOf(path, kept.paths)) {
      summaries.push(kept.summary);
      continue;
    }

    await onRead();
    const readAt = Date.now();
    const standing = answering.standingOf(folder);
    const summary = await summaryOf(standing, answering.policyFault === null);
    const { paths, digests } = await standing.grounds();
    const records = digests.flatMap((digest) => treePath(account.workspace, digest) ?? []);
    const stamped = standing.fault ? null : stampBelow(path, [...paths, ...records], readAt);
    cache.set(
      path,
      stamped && { ...stamped, premises: premises.of(folder, path, digests), digests, summary },
    );
    summaries.push(summary);
  }
  if (!account.options.dryRun) cache.save();
  return summaries;
}

/** A broken lock in a project below this one must not stop the list. `audit` reports it. */
function otherAccount(account: Account, folder: Folder): Promise<Account> {
  return account.accountFor(folder).catch((error) => expected(error) && account);
}

/** All that a folder's standing rests on besides files. */
class Premises {
  readonly #account: Account;
  readonly #shared: string;
  readonly #reviews = new Map<string, string>();
  readonly #parents = new Map<string, string>();

  constructor(account: Account) {
    const { policyFault, limits, workspace } = account;
    const policy = policyFault ? null : account.policy;
    this.#account = account;
    this.#shared = sha256(JSON.stringify([version, limits, policy && rulesOf(policy)]));
    // Apart from the other rules, so that one new review has only its own skill read again.
    for (const { review, cite, ...objections } of policy?.reviews ?? []) {
      const facts = JSON.stringify([cite.layer, objections, hasExpired(review, workspace.now())]);
      this.#reviews.set(review.digest, (this.#reviews.get(review.digest) ?? "") + facts);
    }
  }

  of({ scope, root }: Folder, path: string, digests: readonly string[]): string {
    const account = this.#account;
    const placements = account.placementsAt(path, scope);
    // A skill inside another stands or falls with that one.
    const top = root && dirname(path) !== root.path ? this.#topOf(path, root.path) : path;
    return sha256(
      JSON.stringify([
        this.#shared,
        [placements.scope.kind, root?.kind, root?.plugin, placements.hasReceipt],
        [placements.lock.get(basename(top)), placements.recordAt(top)],
        digests.map((digest) => this.#reviews.get(digest)),
        this.#ownershipOf(dirname(path)),
        account.foreignOriginOf(placements.scope, basename(top)),
      ]),
    );
  }

  #topOf(path: string, root: string): string {
    const real = dirname(this.#account.placeOf(join(root, "any")));
    let top = path;
    while (dirname(top) !== real && dirname(top) !== top) top = dirname(top);
    return dirname(top) === real ? top : path;
  }

  #ownershipOf(parent: string): string {
    const owner = this.#parents.get(parent) ?? String(this.#account.ownershipOf(parent));
    this.#parents.set(parent, owner);
    return owner;
  }
}

function rulesOf({ layers, reviews, revocations, warnings, ...rules }: Policy): unknown {
  return [rules, layers.map(({ file, settings }) => [file, settings])];
}
