// An edit changes one layer, and the others may leave it without effect. Each answer here is the
// same before and after the edit is written, so that a dry run gives it too.
import { isAbsolute } from "node:path";
import { isWithin } from "@skillberth/bundle";
import { expected } from "@skillberth/schema";
import { contains, type Scope, scopeFor, type Workspace } from "@skillberth/workspace";
import { matchSource } from "../decision/bans.js";
import { fixedFor, governingIn } from "../policy/combine.js";
import type { BlacklistEntry, Review } from "../policy/formats.js";
import { loadPolicy } from "../policy/load.js";
import { describeCitation, type Policy, type SourcePattern } from "../policy/model.js";
import type { PolicyOptions } from "../policy/reader.js";
import { CONDITIONS } from "../policy/rules.js";
import { approvalsOf } from "../reviews/approvals.js";
import { idOf } from "../stored/records.js";

/** Where an edit is made. */
export interface Edited extends PolicyOptions {
  workspace: Workspace;
  scope: Scope;
}

export type Trusted = { source: SourcePattern } | { key: string };

/** Why a source or key that the scope lists gives no trust. */
export function warningsOnTrusting(trusted: Trusted, edited: Edited): Promise<string[]> {
  return ask(edited, (policy) => {
    const own = policy.layers.find(({ kind }) => kind === edited.scope.kind);
    const fixed = own && fixedFor(own, "key" in trusted ? "keys" : "sources", governingIn(policy));
    const bans = policy.bans.filter(({ entry, source }) => {
      if (CONDITIONS.filter((it) => entry[it] !== undefined).length > 1) return false;
      if ("key" in trusted) return entry.key === trusted.key;
      return source && matchSource(source, { id: trusted.source.id, path: trusted.source.subpath });
    });
    const isNarrower = policy.scope !== edited.scope.kind;
    const where = isNarrower ? " in this project" : "";
    return [
      ...(fixed
        ? [`It gives no trust${where}: ${fixed.message} (${describeCitation(fixed.cite)}).`]
        : []),
      ...bans.map(({ cite }) => `It gives no trust here: ${describeCitation(cite)} bans it.`),
    ];
  });
}

/** The other rules by which a source or key is trusted, besides the scope's own rule for it. */
export function warningsOnDistrusting(trusted: Trusted, edited: Edited): Promise<string[]> {
  return ask(edited, ({ sources, keys }) => {
    const isOwn = ({ layer }: { layer: string }): boolean => layer === edited.scope.kind;
    const others =
      "key" in trusted
        ? keys.filter(({ key, cite }) => key === trusted.key && !isOwn(cite))
        : sources.filter(
            (rule) =>
              includes(rule, trusted.source) &&
              !(isOwn(rule.cite) && includes(trusted.source, rule)),
          );
    return others
      .filter(({ overruled }) => !overruled)
      .map(({ cite }) => `It is still trusted, by ${describeCitation(cite)}.`);
  });
}

/** The other layers' bans that are the same as one that was lifted. */
export function warningsOnUnbanning(
  isLifted: (entry: BlacklistEntry) => boolean,
  file: string,
  edited: Edited,
): Promise<string[]> {
  return ask(edited, ({ bans }) =>
    bans
      .filter(({ entry, cite }) => cite.file !== file && isLifted(entry))
      .map(({ cite }) => `It is still banned, by ${describeCitation(cite)}.`),
  );
}

/** The bytes that other reviews keep approved once these are revoked. */
export function warningsOnRevoking(revoked: readonly Review[], edited: Edited): Promise<string[]> {
  const withdrawn = new Set(edited.dryRun ? revoked.map(idOf) : []);
  const digests = new Map(revoked.map(({ digest, name }) => [digest, name]));
  return ask(edited, (policy) =>
    [...digests].flatMap(([digest, name]) => {
      const { reviews, required, needed } = approvalsOf(policy, digest, edited.workspace.now());
      const left = reviews.filter(({ review, doubt }) => !doubt && !withdrawn.has(idOf(review)));
      if (needed > 0 || left.length < (required ?? 1)) return [];
      const places = new Set(left.map(({ cite }) => cite.file));
      return `${name} is still approved, by a review in ${[...places].join(" and ")}.`;
    }),
  );
}

function includes(outer: SourcePattern, inner: SourcePattern): boolean {
  if (isAbsolute(outer.id)) return isAbsolute(inner.id) && contains(outer.id, inner.id);
  const isSame = (outer.gitId ?? outer.id) === (inner.gitId ?? inner.id);
  return isSame && isWithin(outer.subpath, inner.subpath);
}

/** The user's files also speak in the project at hand, whose policy is asked if the user's has nothing to say. */
async function ask(edited: Edited, question: (policy: Policy) => string[]): Promise<string[]> {
  const { workspace, scope } = edited;
  const here = scopeFor(workspace);
  try {
    const answer = question(await loadPolicy(workspace, scope, edited));
    const isAll = answer.length > 0 || scope.kind === "project" || here.kind === "user";
    return isAll ? answer : question(await loadPolicy(workspace, here, edited));
  } catch (error) {
    // An edit has to work while another layer is out of reach, or is what it is meant to mend.
    return [
      `Whether the rest of the policy lets this take effect is not known: ${expected(error).message}`,
    ];
  }
}
