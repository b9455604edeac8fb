// Restrictions from all layers add up, and no setting cancels one. Only what gives trust (sources,
// keys, reviews) can be overruled. That is why no layer can loosen another.

import type { Scope } from "@skillberth/workspace";
import { withBook } from "../reviews/book.js";
import { approversAmong } from "./approvers.js";
import type { Grant, StoredSources } from "./formats.js";
import type {
  Citation,
  Denial,
  Layer,
  Objection,
  Overrulable,
  Policy,
  ReviewRule,
} from "./model.js";
import { cite } from "./model.js";

const DEFAULT_SOURCES = [
  "github.com/anthropics/skills",
  "github.com/anthropics/claude-cookbooks",
  // The same repository under its earlier name.
  "github.com/anthropics/anthropic-cookbook",
];

const BUILT_IN: Citation = { layer: "built-in", file: "", at: "" };

/** `layers` runs from the highest to the lowest. A `proposed` review counts as the scope's own. */
export function combineLayers(
  scope: Scope["kind"],
  layers: readonly Layer[],
  warnings: string[] = [],
  proposed?: ReviewRule,
): Policy {
  const governing = governingIn({ scope, layers });
  const owners = layers.filter(({ kind }) => kind === "user" || kind === "project");

  const settingThat = (at: string, test: (settings: StoredSources) => boolean): Citation | null => {
    const layer = governing.find(({ settings }) => test(settings));
    return layer ? cite(layer, at) : null;
  };
  const objectionTo = (layer: Layer, grant: Grant, rule = cite(layer, grant)): Objection | null => {
    if (!governing.includes(layer)) {
      return { message: "a project's files never count for the user", cite: rule };
    }
    if (!owners.some((owner) => speaksFor(owner, layer))) {
      return { message: "an enclosing project gives no trust unless it is extended", cite: rule };
    }
    return fixedFor(layer, grant, governing);
  };
  const rewriteOnly = (layer: Layer, imported: boolean): Objection | null => {
    const setter = governing.find(
      (other) =>
        other.settings.untrusted === "rewrite-only" && !(imported && speaksFor(other, layer)),
    );
    const message = `the ${setter?.kind} policy sets untrusted skills to rewrite-only`;
    return setter ? { message, cite: cite(setter, "untrusted") } : null;
  };
  const offers = <Rule extends { cite: Citation }>(
    grant: Grant,
    rulesOf: (layer: Layer) => Rule[],
  ): Overrulable<Rule>[] =>
    layers.flatMap((layer) =>
      rulesOf(layer).map((rule) => ({ ...rule, overruled: objectionTo(layer, grant, rule.cite) })),
    );
  const denials = <Value>(
    at: string,
    valuesOf: (deny: StoredSources["deny"]) => Value[] | undefined,
  ): Denial<Value>[] =>
    layers.flatMap((layer) =>
      (valuesOf(layer.settings.deny) ?? []).map((value, index) => ({
        value,
        cite: cite(layer, `deny.${at}[${index}]`),
      })),
    );

  const noDefaults = settingThat("defaultSources", (set) => set.defaultSources === false);
  const defaults = DEFAULT_SOURCES.map((id) => ({
    id,
    subpath: "",
    cite: BUILT_IN,
    overruled: noDefaults && { message: "the built-in sources are turned off", cite: noDefaults },
  }));
  const rules = layers.flatMap(({ settings }) => settings.rules ?? []);
  const own = layers.find(({ kind }) => kind === scope);
  const reviewsFixed = own ? objectionTo(own, "reviews") : null;
  const bans = layers.flatMap((layer) => layer.bans);
  const { approvers, quorums, warnings: doubts } = approversAmong(governing);

  const settled: Omit<Policy, "reviews" | "revocations"> = {
    scope,
    layers,
    bans,
    sources: [...offers("sources", ({ sources }) => sources), ...defaults],
    keys: offers("keys", ({ keys }) => keys),
    approvers,
    quorums,
    reviewOwnSkills: settingThat("reviewOwnSkills", (set) => set.reviewOwnSkills === true),
    approvalForbidden: (own && rewriteOnly(own, false)) ?? reviewsFixed,
    reviewsFixed,
    requireSignature: settingThat("requireSignature", (set) => set.requireSignature === true),
    waitingTimes: governing.flatMap(({ waitingTime }) => waitingTime ?? []),
    requireGuard: governing.flatMap((layer) =>
      (layer.settings.requireGuard ?? []).map((value, index) => ({
        value,
        cite: cite(layer, `requireGuard[${index}]`),
      })),
    ),
    fixed: governing.flatMap((layer) =>
      (layer.settings.fixed ?? []).map((value) => ({ value, cite: cite(layer, "fixed") })),
    ),
    deny: {
      capabilities: denials("capabilities", (deny) => deny?.capabilities),
      hosts: denials("hosts", (deny) => deny?.hosts),
      coverage: denials("coverage", (deny) => deny?.coverage),
    },
    // Two layers may use one id. Both rules then run, so that neither can replace the other.
    teamRules: [...new Map(rules.map((rule) => [JSON.stringify(rule), rule])).values()],
    load: {
      denyUnmanaged: settingThat("load.unmanaged", ({ load }) => load?.unmanaged === "deny"),
      denyDrifted: settingThat("load.drifted", ({ load }) => load?.drifted === "deny"),
    },
    warnings: [...new Set([...warnings, ...doubts])],
  };
  return withBook(settled, {
    ...{ layers, governing, bans, approvers, quorums },
    objectionsTo: (layer, { cite, imported }) => ({
      overruled: objectionTo(layer, "reviews", cite),
      cannotAdmit: rewriteOnly(layer, imported),
    }),
    proposed: proposed && own && { layer: own, rule: proposed },
  });
}

/** For -g, the project and what it extends can only ban. */
export function governingIn({ scope, layers }: Pick<Policy, "scope" | "layers">): readonly Layer[] {
  const user = layers.find(({ kind }) => kind === "user");
  return scope === "user" ? layers.filter((layer) => user && speaksFor(user, layer)) : layers;
}

/** The setting, if any, by which another layer leaves this one no such grant. */
export function fixedFor(
  layer: Layer,
  grant: Grant,
  governing: readonly Layer[],
): Objection | null {
  const fixer = governing.find(
    (other) => other.settings.fixed?.includes(grant) && !speaksFor(other, layer),
  );
  return fixer
    ? { message: `the ${fixer.kind} policy fixes the ${grant}`, cite: cite(fixer, "fixed") }
    : null;
}

/** Whether `other` is `layer` itself or one that it extends. */
function speaksFor(layer: Layer, other: Layer): boolean {
  return layer.file === other.file || layer.above.includes(other.file);
}
