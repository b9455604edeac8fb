// Follows leads, and makes one entry of all the copies of some bytes.
import { loadedFrom } from "@skillberth/bundle";
import { expected, hinted, hintOf } from "@skillberth/schema";
import { weighReport } from "@skillberth/trust";
import { mapAhead } from "../pipeline/ahead.js";
import type { Decided, Lead, Reading, Unread, Waiting, Why } from "./model.js";
import type { Site } from "./site.js";
import { stillCounts, whyWaiting } from "./why.js";

export interface Entry {
  item: Waiting;
  /** For each site where the bytes wait, the places in which they were found. */
  leads: Map<Site, Lead[]>;
}

export class Entries {
  /** By digest, as is `decided`. */
  readonly waiting = new Map<string, Entry>();
  readonly decided = new Map<string, Decided>();
  readonly unread: Unread[] = [];
  readonly #met = new Map<Site, Set<string>>();

  async follow(
    leads: readonly Lead[],
    onProgress?: (name: string, total: number) => unknown,
  ): Promise<void> {
    for await (const [lead, result] of mapAhead(leads, (one) => one.read())) {
      // A server returns a promise, to get a turn.
      await onProgress?.(lead.name, leads.length);
      if (result.status === "rejected") this.#miss(lead, result.reason);
      else if (result.value) await this.#add(lead, result.value);
    }
  }

  hasMet(site: Site, digest: string): boolean {
    return this.#met.get(site)?.has(digest) ?? false;
  }

  async #add(lead: Lead, reading: Reading): Promise<void> {
    const { site, subject, place } = reading;
    const { digest } = subject.tree;
    this.#met.set(site, (this.#met.get(site) ?? new Set<string>()).add(digest));
    const why = whyWaiting(reading, await site.policy(), site.options.workspace.now());
    if (!why) {
      const decided = this.decided.get(digest) ?? decidedFrom(reading);
      this.decided.set(digest, decided);
      if (place) decided.places.push(place);
      return;
    }

    const entry: Entry = this.waiting.get(digest) ?? {
      item: await waitingFrom(site, reading, why),
      leads: new Map(),
    };
    // A copy that is refused speaks for one that still counts in another scope.
    if (stillCounts(entry.item.why) && !stillCounts(why)) {
      const { scopes, accept, places, source } = entry.item;
      entry.item = { ...(await waitingFrom(site, reading, why)), scopes, accept, places, source };
    }
    this.waiting.set(digest, entry);
    entry.leads.set(site, [...(entry.leads.get(site) ?? []), lead]);
    const { item } = entry;
    item.scopes = [...new Set([...item.scopes, site.options.scope.kind])].sort();
    item.accept = [...new Set([...item.accept, ...reading.decision.unaccepted])];
    item.source ??= reading.source;
    if (place) item.places.push(place);
  }

  #miss({ name, points }: Lead, thrown: unknown): void {
    const [digest, why, error] = [points?.digest ?? null, points?.why ?? null, expected(thrown)];
    const isKnown = this.unread.some((one) =>
      digest ? one.digest === digest : one.name === name && one.error.message === error.message,
    );
    if (!isKnown) this.unread.push({ name, digest, why, error });
  }
}

function decidedFrom({ decision }: Reading): Decided {
  const { name, digest, class: trust, allowed, reason } = decision;
  return { name, digest, trust, allowed, reason, ...hinted(hintOf(decision)), places: [] };
}

export async function waitingFrom(
  site: Pick<Site, "options" | "policy" | "comparer">,
  reading: Omit<Reading, "site">,
  why: Why,
): Promise<Waiting> {
  const { subject, decision, source, components = null } = reading;
  const { name, version, tree } = subject;
  const [compare, now] = [await site.comparer(), site.options.workspace.now()];
  // A copy lets go of the whole files that excerpts and lines are views of.
  const { report, comparison, description } = structuredClone({
    report: weighReport(await site.policy(), decision, subject.report, now),
    comparison: await compare(subject),
    description: components ? null : loadedFrom(tree, name).header.description,
  });
  return {
    name,
    version,
    description,
    digest: tree.digest,
    why,
    scopes: [],
    trust: decision.class,
    reason: decision.reason,
    approvable: decision.allowed || decision.approvable,
    accept: [],
    approvals: decision.approvals,
    signature: decision.signature,
    places: [],
    source,
    report,
    components,
    omitted: tree.omitted,
    comparison,
  };
}
