import { compareText, usage } from "@skillberth/schema";
import {
  approvalsOf,
  loadPolicy,
  type Policy,
  removeBans,
  reviewerOf,
  revokeReviews,
  warningsOnRevoking,
} from "@skillberth/trust";
import { scopeFor } from "@skillberth/workspace";
import { Hono } from "hono";
import type { Input } from "../http/input.js";
import type { LiveLibrary } from "../live/live.js";
import type { Decisions, Done } from "../wire.js";
import { scopeIn, writing } from "./acting.js";
import { approvalsFor, banFor, idOf, revocationOf, scopeOf } from "./rulings.js";
import { trustIn } from "./trusting.js";

/** Each costs a check of its signatures. The search finds the others. */
const APPROVED_SHOWN = 50;

export function decisionRoutes(live: LiveLibrary): Hono {
  return new Hono()
    .get("/decisions", async (c) => c.json(await decisionsOf(live, c.req.query("q") ?? "")))
    .post("/decisions/unblock", writing(live, unblock))
    .post("/decisions/revoke", writing(live, revoke));
}

function policyOf({ workspace }: LiveLibrary): Promise<Policy> {
  return loadPolicy(workspace, scopeFor(workspace), { offline: true });
}

async function decisionsOf(live: LiveLibrary, text: string): Promise<Decisions> {
  const { workspace } = live;
  const policy = await policyOf(live);
  const matches = ({ name }: { name: string }): boolean =>
    name.toLowerCase().includes(text.trim().toLowerCase());
  const reviews = policy.reviews
    .map(({ review }) => review)
    .filter(matches)
    .sort((left, right) => compareText(right.date, left.date));
  const distinct = [...new Map(reviews.map((review) => [review.digest, review])).values()];
  return {
    ...(await trustIn(workspace, policy)),
    bans: policy.bans.map((ban) => banFor(workspace, ban)).filter(matches),
    approved: distinct.slice(0, APPROVED_SHOWN).map(({ name, version, digest }) => {
      const approvals = approvalsOf(policy, digest, workspace.now());
      const steps = revocationOf(name, digest, approvals);
      return { name, version, digest, approvals: approvalsFor(approvals), steps };
    }),
    totalApproved: distinct.length,
  };
}

async function unblock(live: LiveLibrary, input: Input): Promise<Done> {
  const { workspace } = live;
  const ban = (await policyOf(live)).bans.find((one) => idOf(one) === input.text("id"));
  const scope = ban && scopeOf(workspace, ban);
  if (!scope) throw usage("ban-not-found", "There is no such ban any more.", "Reload the page.");
  const { warnings = [] } = await removeBans(workspace, scope, [ban.entry], { exact: true });
  return { message: `Unblocked ${banFor(workspace, ban).name}.`, warnings };
}

async function revoke(live: LiveLibrary, input: Input): Promise<Done> {
  const { workspace } = live;
  const scope = scopeIn(live, input);
  const revoked = await revokeReviews(scope, input.text("digest"), {
    workspace,
    reviewer: reviewerOf({}, workspace),
    reason: input.optionalText("reason")?.trim() || undefined,
  });
  const warnings = await warningsOnRevoking(revoked, { workspace, scope });
  return { message: `Revoked the approval of ${revoked[0]?.name}.`, warnings };
}
