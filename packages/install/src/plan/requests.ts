import {
  type Assessment,
  type InstallRequest,
  type Offer,
  planRequests,
  type RequestChanges,
  requestFor,
} from "@skillberth/review";
import type { HeldTrees } from "./held-trees.js";
import type { PlannedWrite } from "./model.js";
import type { Site } from "./place.js";

/** The requests for a review that a plan leaves, and those that it ends. */
export class PlannedRequests {
  readonly #byDigest = new Map<string, InstallRequest>();
  /** By skill, the digest that was let in. */
  readonly #answered = new Map<string, string>();

  constructor(
    private readonly site: Pick<Site, "workspace" | "scope">,
    private readonly trees: HeldTrees,
  ) {}

  /** For bytes that were refused. */
  leave(offer: Offer, { subject: { name, version, tree } }: Assessment): void {
    const request = requestFor(this.site, { name, version, digest: tree.digest }, offer);
    this.#byDigest.set(tree.digest, request);
    // Without a source to name, only the cache can show them to a reviewer.
    if (!request.source) this.trees.hold(tree, []);
  }

  takeBack(digest: string): void {
    this.#byDigest.delete(digest);
  }

  /** Ends any request for bytes that were let in, even if they are in place already. */
  answer(name: string, digest: string): void {
    this.#answered.set(name, digest);
  }

  /** The skill stays out after all, and its review is not recorded. */
  reopen(name: string): void {
    this.#answered.delete(name);
  }

  changesWith(steps: readonly PlannedWrite[]): RequestChanges {
    const placed = steps.flatMap(({ action, after }) =>
      after && action !== "restore" ? after.digest : [],
    );
    const installed = new Set([...this.#answered.values(), ...placed]);
    return planRequests(this.site.scope, [...this.#byDigest.values()], installed);
  }
}
