// The queue is a view: it is worked out from folders, locks, requests and reviews, and stores
// nothing. Each decision is written at once, so there is no session to lose.

import type { SkillTree } from "@skillberth/bundle";
import { advise, expected, next, SkillberthError, unsafe } from "@skillberth/schema";
import { type Account, openAccount } from "@skillberth/standing";
import { checkReviewRequest, decide, openReviewer, type ReviewRequest } from "@skillberth/trust";
import { recover, type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import { type Approval, approverFor } from "../approve.js";
import { blockRead } from "../block.js";
import type { Examined } from "../dossier.js";
import { withFetch } from "../pipeline/policy-fetch.js";
import type { Options } from "../pipeline/sources.js";
import { moveToQuarantine, type Quarantined } from "../quarantine/quarantine.js";
import { Entries } from "./entries.js";
import { folderLeads } from "./folders.js";
import { worstFirst } from "./groups.js";
import type { Decided, Lead, Reading, Unread, Waiting } from "./model.js";
import { sourceLeads, type UpdateFinder, updateLeads } from "./offers.js";
import { pointedLeads } from "./pointers.js";
import { dropSettledRequests, isSettled } from "./requests.js";
import { type Site, Sites } from "./site.js";
import { awaitsOthers, whyWaiting } from "./why.js";

export interface QueueOptions extends Omit<Options, "workspace" | "scope"> {
  /** By default the project and the user. A source is judged for the first. */
  scopes?: readonly Scope[];
  /** Look at this source's skills and plugins, and at nothing else. */
  source?: string;
  /** Names or paths within that source. */
  skills?: readonly string[];
  /** `findUpdates`, of `@skillberth/install`. Without it no upstream is asked. */
  updates?: UpdateFinder;
  /** Folders of a library that a list has just found to be gold, and that need not be read again. */
  cleared?: ReadonlySet<string>;
}

/** Finds all that waits for a reviewer. Close the queue when done. */
export async function openQueue(workspace: Workspace, options: QueueOptions = {}): Promise<Queue> {
  const { scopes = scopesOf(workspace), source, skills, updates, cleared, ...rest } = options;
  const { onProgress, ...shared } = rest;
  if (!shared.dryRun) await recover(workspace, [...scopes]);
  const account = await openAccount(workspace, withFetch({ ...shared, workspace }));
  const warnings = new Set([...account.policy.warnings, ...account.warnings]);
  const [sites, entries] = [new Sites(shared), new Entries()];
  const own = scopes.map((scope) => sites.of(workspace, scope));
  try {
    if (source !== undefined) {
      const leads = await sourceLeads(own[0] as Site, { text: source, skills }, warnings);
      await entries.follow(leads, onProgress);
    } else {
      const search = { account, scopes, sites, warnings, cleared };
      await entries.follow(await folderLeads(search), onProgress);
      for (const site of own) {
        const isNew = ({ points }: Lead): boolean =>
          !points || !entries.hasMet(site, points.digest);
        await entries.follow((await pointedLeads(site, entries.unread)).filter(isNew), onProgress);
        if (updates) await entries.follow(await updateLeads(site, updates), onProgress);
      }
    }
  } catch (error) {
    await Promise.all([account.close(), sites.close()]);
    throw error;
  }
  return new Queue(entries, [...warnings], { account, sites });
}

export class Queue {
  /** The worst first. This and the other lists are as they were when the queue was opened. */
  readonly waiting: readonly Waiting[];
  readonly decided: readonly Decided[];
  readonly unread: readonly Unread[];
  readonly #entries: Entries["waiting"];
  readonly #account: Account;
  readonly #sites: Sites;

  /** @internal */
  constructor(
    { waiting, decided, unread }: Entries,
    readonly warnings: readonly string[],
    { account, sites }: { account: Account; sites: Sites },
  ) {
    this.waiting = [...waiting.values()].map(({ item }) => item).sort(worstFirst);
    this.decided = [...decided.values()];
    this.unread = unread.filter(({ digest }) => !digest || !waiting.has(digest));
    this.#entries = waiting;
    this.#account = account;
    this.#sites = sites;
  }

  /** The very bytes of an item. Throws if they are no longer to be had. */
  async treeOf(item: Waiting): Promise<SkillTree> {
    return (await this.examine(item)).subject.tree;
  }

  /** The same with all that is known of them. @internal */
  async examine(item: Waiting): Promise<Examined> {
    const [site] = this.#sitesOf([item]) as [Site];
    return { ...(await this.#read(item, site)), options: site.options };
  }

  /** Those whose digest or name has no approval or ban yet. It reads no skill, and asks no source. */
  async unanswered(): Promise<Waiting[]> {
    this.#sites.forget();
    const open = new Set<Waiting>();
    for (const site of this.#sitesOf(this.waiting)) {
      const [policy, now] = [await site.policy(), site.options.workspace.now()];
      for (const item of this.#at(site, this.waiting))
        if (!isSettled(policy, item, now)) open.add(item);
    }
    return this.waiting.filter((item) => open.has(item));
  }

  /**
   * Those that a reviewer can still do something about. A ban on one skill also settles its near
   * copies, and an approver who has signed cannot sign again.
   */
  async stillWaiting(
    items: readonly Waiting[],
    as: Pick<ReviewRequest, "key"> = {},
  ): Promise<Waiting[]> {
    this.#sites.forget();
    const waiting = new Set<Waiting>();
    for (const site of this.#sitesOf(items)) {
      const [policy, now] = [await site.policy(), site.options.workspace.now()];
      const reviewer = await openReviewer(policy, as, site.options).catch(expected);
      const key = reviewer instanceof SkillberthError ? null : reviewer.identity.fingerprint;
      for (const item of this.#at(site, items)) {
        const reading = await this.#read(item, site).catch(expected);
        if (reading instanceof SkillberthError) {
          waiting.add(item);
          continue;
        }
        const decision = decide(policy, reading.subject, now);
        const why = whyWaiting({ ...reading, decision }, policy, now);
        if (why && !(key && awaitsOthers(decision, why, key, now))) waiting.add(item);
      }
    }
    return items.filter((item) => waiting.has(item));
  }

  /** Deletes the requests that have had their answer, as after a decision that was interrupted. */
  async dropAnswered(scope: Scope): Promise<void> {
    await dropSettledRequests(this.#sites.of(this.#account.workspace, scope).options);
  }

  /** Records a review of each, in every scope where it waits. Bytes that have changed are refused. */
  async approve(
    items: readonly Waiting[],
    request: Omit<ReviewRequest, "digest">,
  ): Promise<Approval[]> {
    checkReviewRequest(request, this.#account.workspace.now());
    const all: Approval[] = [];
    this.#sites.forget();
    for (const site of this.#sitesOf(items)) {
      const approver = approverFor(await site.policy(), request, site.options);
      const approvals: Approval[] = [];
      for (const item of this.#at(site, items)) {
        const reading = await this.#read(item, site).catch(expected);
        approvals.push(
          reading instanceof SkillberthError
            ? failed(item, reading)
            : await approver.consider(reading.subject, reading.shareable),
        );
      }
      await approver.record(approvals);
      all.push(...approvals);
    }
    return all;
  }

  /** Bans each as `block` bans a path: its bytes, and their lightly edited copies. Returns the warnings. */
  async block(items: readonly Waiting[], reason: string): Promise<string[]> {
    const warnings: string[] = [];
    for (const site of this.#sitesOf(items)) {
      const change = await blockRead(this.#treesAt(site, items), { reason }, site.options);
      warnings.push(...change.warnings);
    }
    return warnings;
  }

  /** Moves the skills' copies to where no agent looks. A plugin is its agent's to uninstall. */
  async quarantine(items: readonly Waiting[], reason: string): Promise<Quarantined[]> {
    const moved: Quarantined[] = [];
    for (const { name, digest } of items.filter(({ components }) => !components)) {
      for (const [{ options }, leads] of this.#entries.get(digest)?.leads ?? []) {
        const { workspace, scope, dryRun } = options;
        for (const lead of leads) {
          const place = (await readAs(lead, digest))?.place;
          if (!place) continue;
          moved.push(
            await moveToQuarantine(workspace, scope, place, { name, digest, reason }, dryRun),
          );
        }
      }
    }
    return moved;
  }

  async close(): Promise<void> {
    await Promise.all([this.#account.close(), this.#sites.close()]);
  }

  #sitesOf(items: readonly Waiting[]): Site[] {
    return [
      ...new Set(
        items.flatMap(({ digest }) => [...(this.#entries.get(digest)?.leads.keys() ?? [])]),
      ),
    ];
  }

  #at(site: Site, items: readonly Waiting[]): Waiting[] {
    return items.filter(({ digest }) => this.#entries.get(digest)?.leads.has(site));
  }

  /** One at a time. Bytes that are gone have no tree, and can still be banned by their digest. */
  async *#treesAt(site: Site, items: readonly Waiting[]): Parameters<typeof blockRead>[0] {
    for (const item of this.#at(site, items)) {
      const reading = await this.#read(item, site).catch(expected);
      const tree = reading instanceof Error ? null : (reading.shareable ?? reading.subject.tree);
      yield { name: item.name, digest: item.digest, tree };
    }
  }

  async #read({ name, digest }: Waiting, site: Site): Promise<Reading> {
    for (const lead of this.#entries.get(digest)?.leads.get(site) ?? []) {
      const reading = await readAs(lead, digest);
      if (reading) return reading;
    }
    throw unsafe(
      "digest-mismatch",
      `${name} has changed or gone since the queue was read.`,
      advise`See what is there now with ${next("review", { scope: site.options.scope })}.`,
    );
  }
}

/** Null if the lead no longer gives those bytes. */
async function readAs(lead: Lead, digest: string): Promise<Reading | null> {
  const reading = await lead.read().catch(expected);
  return reading instanceof Error || reading?.subject.tree.digest !== digest ? null : reading;
}

function failed({ name, digest, report, comparison }: Waiting, error: SkillberthError): Approval {
  return {
    name,
    status: "failed",
    digest,
    review: null,
    approvals: null,
    report,
    comparison,
    error,
  };
}
