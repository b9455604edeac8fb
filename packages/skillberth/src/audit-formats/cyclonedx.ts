// An audit as a CycloneDX 1.6 inventory.
import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import { version as ownVersion } from "../../package.json";
import { remarksOn } from "../cli/acceptances.js";
import { jsonText } from "../formats/plain.js";
import { identifyPackage, identifyUnit, licenceOf, publicUrl } from "./identifiers.js";
import {
  type AuditRun,
  commitOf,
  isPlugin,
  reviewersOf,
  skippedLines,
  sourceOf,
  type Unit,
  unitsOf,
} from "./run.js";

/** Copies of which all the same is true, as in the folders of two agents. */
interface Entry {
  ref: string;
  unit: Unit;
  copies: Unit[];
}

interface Package {
  "bom-ref": string;
}

type Properties = Record<string, string | null | undefined | readonly string[]>;

const ROOT = "project";

export function toCycloneDx(run: AuditRun): string {
  const { workspace, passed, warnings, issues } = run;
  const entries = entriesOf(run);
  const packages = new Map(
    entries.flatMap(({ unit }) => packagesOf(unit)).map((one) => [one["bom-ref"], one]),
  );
  const name = workspace.project ? basename(workspace.project.root) : "user";
  return jsonText({
    $schema: "http://cyclonedx.org/schema/bom-1.6.schema.json",
    bomFormat: "CycloneDX",
    specVersion: "1.6",
    serialNumber: `urn:uuid:${randomUUID()}`,
    version: 1,
    metadata: {
      timestamp: workspace.now().toISOString(),
      tools: { components: [{ type: "application", name: "Skillberth", version: ownVersion }] },
      component: { type: "application", "bom-ref": ROOT, name },
      properties: propertiesOf({
        audit: passed ? "passed" : "failed",
        issue: issues.map(({ kind, message }) => `${kind}: ${message}`),
        warning: [...skippedLines(run), ...warnings],
      }),
    },
    components: [...entries.map((entry) => componentOf(entry, run)), ...packages.values()],
    dependencies: [
      { ref: ROOT, dependsOn: entries.map(({ ref }) => ref) },
      // To leave one out is to say that its dependencies are not known.
      ...entries
        .filter(({ unit }) => unit.report)
        .map(({ ref, unit }) => ({ ref, dependsOn: dependenciesOf(unit, entries) })),
    ],
    annotations: entries.flatMap(reviewsOf),
  });
}

function entriesOf(run: AuditRun): Entry[] {
  const entries = new Map<string, Entry>();
  for (const unit of unitsOf(run)) {
    const { name, scope, state, digest, trust, source, path } = unit;
    const kind = isPlugin(unit) ? "plugin" : "skill";
    const key = JSON.stringify([
      kind,
      name,
      scope,
      state,
      digest,
      trust,
      source,
      isPlugin(unit) && unit.key,
    ]);
    const ref = `${kind}:${isPlugin(unit) ? `${unit.key}:` : ""}${locationOf(path, run)}`;
    const entry: Entry = entries.get(key) ?? { ref, unit, copies: [] };
    entry.copies.push(unit);
    entries.set(key, entry);
  }
  return [...entries.values()];
}

function locationOf(path: string, { display }: AuditRun): string {
  return display(path).replaceAll("\\", "/");
}

function componentOf({ ref, unit, copies }: Entry, run: AuditRun): object {
  const { name, version, license, digest, scope, state, trust, verdict, signature, report } = unit;
  const findings = (report?.findings ?? []).filter(({ severity }) => severity !== "note");
  return {
    type: "library",
    "bom-ref": ref,
    name,
    // The schema allows no more, and a header may hold anything.
    version: version?.slice(0, 1024),
    hashes: digest ? [{ alg: "SHA-256", content: digest.replace("sha256:", "") }] : undefined,
    licenses: license ? [licenceOf(license)] : undefined,
    ...identifyUnit(unit, run.workspace),
    evidence: { occurrences: copies.map(({ path }) => ({ location: locationOf(path, run) })) },
    properties: propertiesOf({
      kind: isPlugin(unit) ? "plugin" : "skill",
      digest,
      scope,
      state,
      source: sourceOf(unit),
      commit: commitOf(unit),
      trust,
      reviewer: reviewersOf(unit),
      signature: signature?.status,
      verdict,
      agent: copies.flatMap(({ agents }) => agents),
      capability: report?.capabilities.map(({ kind, value }) => `${kind}:${value}`),
      finding: findings.map((one) =>
        [`${one.severity} ${one.rule} ${one.file}:${one.line}`, ...remarksOn(one)].join(". "),
      ),
      issue: copies.flatMap(({ issues }) =>
        issues.map(({ kind, message }) => `${kind}: ${message}`),
      ),
    }),
  };
}

/** One for each exact version that is asked for, or one without a version. */
function packagesOf({ report }: Unit): Package[] {
  const installed = (report?.capabilities ?? []).filter(({ kind }) => kind === "package");
  return installed.flatMap(({ value, versions }) => {
    const ecosystem = value.slice(0, value.indexOf(":"));
    const written = value.slice(ecosystem.length + 1);
    const name = publicUrl(written) ?? written;
    return (versions ?? [undefined]).map((version) => ({
      type: "library",
      "bom-ref": `package:${ecosystem}:${name}${version ? `@${version}` : ""}`,
      name,
      version,
      ...identifyPackage(ecosystem, name, version),
      properties: propertiesOf({ kind: "package", ecosystem }),
    }));
  });
}

function dependenciesOf(unit: Unit, entries: readonly Entry[]): string[] {
  const isNeeded = (other: Unit): boolean =>
    isPlugin(unit)
      ? other.source?.kind === "plugin" && other.source.location === unit.key
      : other.managed && other.scope === unit.scope && unit.requires.includes(other.name);
  const skills = entries.filter((entry) => isNeeded(entry.unit)).map(({ ref }) => ref);
  return [...new Set([...skills, ...packagesOf(unit).map((one) => one["bom-ref"])])];
}

function reviewsOf({ ref, unit }: Entry): object[] {
  const sound = unit.reviews.filter(({ doubt, review }) => !doubt && Date.parse(review.date));
  // The schema forbids a repeat, and one review may lie in two layers.
  const distinct = new Map(sound.map((one) => [`${one.by} ${one.review.date}`, one]));
  return [...distinct.values()].map(({ by, review: { date, reason } }) => ({
    subjects: [ref],
    annotator: { individual: { name: by } },
    timestamp: new Date(date).toISOString(),
    text: reason,
  }));
}

function propertiesOf(properties: Properties): { name: string; value: string }[] {
  return Object.entries(properties).flatMap(([key, values]) =>
    [...new Set([values ?? []].flat())].map((value) => ({ name: `skillberth:${key}`, value })),
  );
}
