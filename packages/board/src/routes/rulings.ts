// Decisions, bans and reviews, as every page shows them.
import { join } from "node:path";
import { sha256 } from "@skillberth/bundle";
import { sentence } from "@skillberth/schema";
import {
  type Approvals,
  type BanMatch,
  type BlacklistEntry,
  type Decision,
  describeShortfall,
} from "@skillberth/trust";
import { type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import { displayPath, withShortPaths } from "../steps/paths.js";
import { STEPS } from "../steps/questions.js";
import type * as Wire from "../wire.js";

type Ban = Pick<BanMatch, "entry" | "cite">;

export function decisionFor(workspace: Workspace, decision: Decision): Wire.Vetting["decision"] {
  const { allowed, approvable, signature } = decision;
  return {
    ...{ class: decision.class, allowed, approvable },
    reason: withShortPaths(workspace, decision.reason),
    approvals: approvalsFor(decision.approvals),
    signature: signature && { status: signature.status, message: signature.message },
    steps: decision.steps.map(({ check, result, message }) => ({
      check,
      result,
      message: withShortPaths(workspace, message),
    })),
  };
}

export function approvalsFor(approvals: Approvals): Wire.Approvals {
  return {
    shortfall: describeShortfall(approvals),
    reviews: approvals.reviews.map(({ by, doubt, review: { reason, date, expires, key } }) => ({
      ...{ by, reason, date },
      expires: expires ?? null,
      key: key ?? null,
      doubt: doubt?.message ?? null,
    })),
  };
}

/** The project's reviews are withdrawn first. Those of other layers only in their own files. */
export function revocationOf(name: string, digest: string, { reviews }: Approvals): Wire.Step[] {
  const scope = (["project", "user"] as const).find((kind) =>
    reviews.some(({ cite }) => cite.layer === kind),
  );
  return scope ? [STEPS.revoke({ name, scope }, digest)] : [];
}

export function banFor(workspace: Workspace, ban: Ban): Wire.Ban {
  const { entry, cite } = ban;
  const [id, reach] = [idOf(ban), reachOf(entry)];
  const name = entry.name ?? entry.label ?? entry.source ?? "Unnamed";
  return {
    ...{ id, name, reach },
    reason: entry.reason ?? null,
    date: entry.date ?? null,
    file: displayPath(workspace, cite.file),
    steps: scopeOf(workspace, ban) ? [STEPS.unblock(id, name, reach)] : [],
  };
}

export function banNotice(workspace: Workspace, ban: BanMatch): Wire.Notice {
  const { reason, file, steps } = banFor(workspace, ban);
  return {
    tone: "bad",
    message: reason ? `Banned: ${sentence(reason)}` : "Banned, with no reason given.",
    detail: `It matches ${file}, as ${ban.matched}.`,
    steps,
  };
}

export function idOf({ entry, cite }: Ban): string {
  return sha256(JSON.stringify([cite.file, entry]));
}

/** The scope in whose own blacklist a ban is written. */
export function scopeOf(workspace: Workspace, { cite }: Ban): Scope | undefined {
  return scopesOf(workspace).find(({ stateDir }) => cite.file === join(stateDir, "blacklist.json"));
}

function reachOf({
  name,
  versions,
  source,
  digest,
  fingerprint,
  file,
  key,
}: BlacklistEntry): string {
  const conditions = [
    name && `the name ${name}`,
    versions && `the versions ${versions}`,
    source && `the source ${source}`,
    digest && `the bytes ${digest.slice(0, 19)}`,
    fingerprint && "their look-alikes",
    file && `any skill with the file ${file.slice(0, 19)}`,
    key && `what is signed by ${key}`,
  ];
  return conditions.filter(Boolean).join(" and ");
}
