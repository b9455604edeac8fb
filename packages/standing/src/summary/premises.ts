import { basename, dirname, join } from "node:path";
import { sha256 } from "@skillberth/bundle";
import { expected } from "@skillberth/schema";
import { type Policy, type ReviewGrounds, reviewGroundsOf } from "@skillberth/trust";
import { version } from "../../package.json";
import type { Account } from "../account.js";
import type { Folder } from "../folders.js";

/** What the lock, the receipt and the policy say of each folder, as a hash. */
export class Premises {
  readonly #account: Account;
  readonly #shared: string;
  readonly #parents = new Map<string, string>();

  constructor(account: Account) {
    const { policyFault, limits } = account;
    const policy = policyFault ? null : account.policy;
    this.#account = account;
    // The certificates in a publisher's signature run out, with no change to any file.
    const listsCertificates = policy?.keys.some(({ key }) => !key.startsWith("ed25519:"));
    const day = listsCertificates && account.workspace.now().toISOString().slice(0, 10);
    this.#shared = sha256(JSON.stringify([version, limits, day, policy && rulesOf(policy)]));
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
        [placements.wantedAt(top) ?? placements.lock.get(basename(top)), placements.recordAt(top)],
        // Apart from the other rules, so that one new review has only its own skill read again.
        reviewsBehind(account, { digests })?.facts,
        this.#ownershipAt(path),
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

  /** Most skills share their parent's, but the configuration may name or leave out a single one. */
  #ownershipAt(path: string): string {
    const account = this.#account;
    if (!account.isInLibrary(path)) return "null";
    const parent = account.isInLibrary(dirname(path)) ? dirname(path) : path;
    const owner = this.#parents.get(parent) ?? String(account.ownershipOf(parent));
    this.#parents.set(parent, owner);
    return owner;
  }
}

/** Null when the policy, or one of these reviews, cannot be read. */
export function reviewsBehind(
  account: Account,
  skill: { digests: readonly string[]; name?: string },
): ReviewGrounds | null {
  try {
    return reviewGroundsOf(account.policy, skill, account.workspace.now());
  } catch (error) {
    expected(error);
    return null;
  }
}

/** By key, since even a glance at `reviews` reads every record. */
function rulesOf(policy: Policy): unknown {
  const apart = ["layers", "reviews", "revocations", "warnings"];
  const keys = Object.keys(policy).filter((key) => !apart.includes(key)) as (keyof Policy)[];
  const layers = policy.layers.map(({ file, settings }) => [file, settings]);
  return [keys.map((key) => [key, policy[key]]), layers];
}
