import { basename, dirname, join } from "node:path";
import { sha256 } from "@skillberth/bundle";
import { hasExpired, type Policy } from "@skillberth/trust";
import { version } from "../../package.json";
import type { Account } from "../account.js";
import type { Folder } from "../folders.js";

/** What the lock, the receipt and the policy say of each folder, as a hash. */
export class Premises {
  readonly #account: Account;
  readonly #shared: string;
  readonly #reviews = new Map<string, string>();
  readonly #parents = new Map<string, string>();

  constructor(account: Account) {
    const { policyFault, limits, workspace } = account;
    const policy = policyFault ? null : account.policy;
    this.#account = account;
    // The certificates in a publisher's signature run out, with no change to any file.
    const listsCertificates = policy?.keys.some(({ key }) => !key.startsWith("ed25519:"));
    const day = listsCertificates && workspace.now().toISOString().slice(0, 10);
    this.#shared = sha256(JSON.stringify([version, limits, day, policy && rulesOf(policy)]));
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
        [placements.scope.kind, placements.hasReceipt],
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
