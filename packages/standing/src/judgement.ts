// Applies a policy to bytes that may have come by several routes: a ban on any of them holds, and
// the best of the others counts.
import type { SkillTree } from "@skillberth/bundle";
import {
  type BanMatch,
  classUnlessBanned,
  type Decision,
  decide,
  findBan,
  type Identity,
  type Policy,
  type Subject,
  type TrustClass,
} from "@skillberth/trust";
import type { VetReport } from "@skillberth/vet";
import type { Origin } from "@skillberth/workspace";
import { folderOf } from "./origins.js";
import { NO_ROUTE, type Provenance, type Route } from "./provenance.js";

const BEST_FIRST: readonly TrustClass[] = ["gold", "trusted", "untrusted", "blacklisted"];

export interface Judged {
  /** The evidence that the decision was made on, as a review of it takes it. */
  subject: Subject;
  decision: Decision;
}

export class Judgement {
  readonly #provenance: Provenance;
  readonly #identities: Identity[];

  /** `place` is where the folder really lies, if a ban on that source holds. */
  constructor(
    provenance: Provenance,
    private readonly place: Origin | null,
    private readonly plugins: readonly Identity[] = [],
  ) {
    const { identities, proven } = provenance;
    this.#provenance = provenance;
    const isMore = place !== null || plugins.length > 0;
    this.#identities = isMore ? [...identities, { ...proven, origin: place, plugins }] : identities;
  }

  /** The bytes that are judged: line endings that git changed on checkout void no review. */
  get tree(): SkillTree {
    return this.#provenance.proven.tree;
  }

  get isWitnessed(): boolean {
    return this.#provenance.admitted;
  }

  /** The folders on this machine that the bytes were seen to come from. */
  get sourceFolders(): string[] {
    const origins = this.#provenance.routes.map(({ origin }) => origin);
    return origins.flatMap((origin) => (origin?.kind === "folder" ? folderOf(origin) : []));
  }

  /** Of other bytes made from these, as by an export. They have no routes but the present ones. */
  of(tree: SkillTree, signer: string | null = null): Judgement {
    const { identities, proven, routes } = this.#provenance;
    const made = { ...proven, ...NO_ROUTE, tree };
    return new Judgement(
      {
        ...this.#provenance,
        // The signer is there for bans alone: a publisher's own signature proves nothing.
        identities: [...identities, { ...made, signer }],
        proven: made,
        routes: tree.digest === this.tree.digest ? routes : [],
      },
      this.place,
      this.plugins,
    );
  }

  banIn(policy: Policy): BanMatch | null {
    const banned = this.#bannedIn(policy);
    return banned && findBan(policy, banned);
  }

  /** `present` are routes that were borne out by looking now. Bans are not asked. */
  classIn(policy: Policy, present: readonly Route[], now: Date): TrustClass {
    const classes = this.#claimants(present).map((one) => classUnlessBanned(policy, one, now));
    return BEST_FIRST.find((one) => classes.includes(one)) as TrustClass;
  }

  decideIn(policy: Policy, present: readonly Route[], report: VetReport, now: Date): Judged {
    const judged = (subject: Subject): Judged => ({
      subject,
      decision: decide(policy, subject, now),
    });
    const banned = this.#bannedIn(policy);
    if (banned) {
      // The ban may be on the bytes that were placed, of which there is no report.
      const ofBanned = { ...report, digest: banned.tree.digest };
      return judged({ ...banned, own: null, report: ofBanned });
    }
    const rank = ({ decision }: Judged): number =>
      2 * BEST_FIRST.indexOf(decision.class) + Number(!decision.allowed);
    const all = this.#claimants(present).map((one) => judged({ ...one, report }));
    return all.sort((left, right) => rank(left) - rank(right))[0] as Judged;
  }

  #bannedIn(policy: Policy): Identity | null {
    return this.#identities.find((identity) => findBan(policy, identity)) ?? null;
  }

  #claimants(present: readonly Route[]): Omit<Subject, "report">[] {
    const { proven, routes } = this.#provenance;
    const all = [...present, ...routes];
    return (all.length > 0 ? all : [NO_ROUTE]).map(({ origin, signer, own, linked }) => ({
      ...proven,
      tree: linked?.length ? { ...proven.tree, linked } : proven.tree,
      origin,
      signer,
      own,
    }));
  }
}
