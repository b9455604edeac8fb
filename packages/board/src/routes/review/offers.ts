// What a source of several skills offers: at once by name, and then with what is known of each.
import { loadedFrom } from "@skillberth/bundle";
import { listSource } from "@skillberth/install";
import { type AssessedSkill, assessSource } from "@skillberth/review";
import type { Input } from "../../http/input.js";
import type { LiveLibrary } from "../../live/live.js";
import { remarksOf } from "../../steps/paths.js";
import { problemOf } from "../../steps/wording.js";
import type { Offer, Offered } from "../../wire.js";
import { optionsIn } from "./subject.js";

type Standing = NonNullable<Offer["standing"]>;

export async function listOffers(live: LiveLibrary, input: Input): Promise<Offered> {
  const { skills, withheld, warnings } = await listSource(
    input.text("source"),
    optionsIn(live, input),
  );
  // Here each skill is picked by hand, which is naming it.
  return { skills: [...skills, ...withheld], warnings: remarksOf(live.workspace, warnings) };
}

export async function assessOffers(live: LiveLibrary, input: Input): Promise<Offered> {
  const options = optionsIn(live, input);
  const installed = (await live.catalogue()).skills.filter(
    ({ state, scope }) => state !== "own" && scope === options.scope.kind,
  );
  const digests = new Set(installed.map(({ digest }) => digest));
  const names = new Set(installed.map(({ name }) => name));

  const edited = live.centrals.locked.filter(
    ({ scope, copies }) =>
      scope.kind === options.scope.kind && copies.some(({ state }) => state === "edited"),
  );
  const installedAs = (name: string, digest: string): Standing["installed"] => {
    if (digests.has(digest)) return "these";
    if (edited.some(({ entry }) => entry.digest === digest)) return "edited";
    return names.has(name) ? "other" : null;
  };

  const offerOf = (unit: AssessedSkill): Offer => {
    const { name, origin } = unit;
    const offer = { name, path: origin.path, version: null, description: null };
    if (unit.error) return { ...offer, problem: problemOf(unit.error) };
    const { subject, decision, report } = unit;
    return {
      ...offer,
      version: subject.version,
      description: loadedFrom(subject.tree, name).header.description,
      standing: {
        trust: decision.class,
        isApproved: decision.review !== null && decision.approvals.needed === 0,
        verdict: report.verdict,
        installed: installedAs(name, report.digest),
      },
    };
  };

  const offered: Offered = { skills: [], warnings: [] };
  const units = assessSource(input.text("source"), {
    ...options,
    plugins: true,
    onOpen({ warnings, skipped }) {
      const unsearched = skipped.map(({ path, reason }) => `${path} was not searched: ${reason}`);
      offered.warnings = remarksOf(live.workspace, [...warnings, ...unsearched]);
    },
  });
  for await (const unit of units) {
    offered.skills.push(offerOf(unit));
    await live.pace.breathe();
  }
  return offered;
}
