import { hintOf, refused } from "@skillberth/schema";
import { openAccount } from "@skillberth/standing";
import type { Workspace } from "@skillberth/workspace";
import { requireDraft } from "../drafts/parking.js";
import { reviewDraft } from "../drafts/review.js";
import type { Permitted } from "../testing/permit.js";

/** A draft as it would be committed. It is the author's own work, so only a ban holds it back. */
export async function permitDraft(
  workspace: Workspace,
  wanted: string,
  dryRun?: boolean,
): Promise<Permitted> {
  const draft = requireDraft(workspace, wanted);
  const { name, path: dir, scope: owner } = draft;
  const { tree, version } = reviewDraft(workspace, draft);
  const account = await openAccount(workspace, { dryRun });
  if (account.policyFault) throw account.policyFault;
  const ban = account.standingOf({ path: dir, scope: owner.kind }).banOn({ tree, signer: null });
  await account.close();
  if (!ban) return { name, version, tree, source: tree, dir, trust: "gold", owner };
  throw refused("blacklisted", ban.message, hintOf(ban));
}
