import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { OwnSkill } from "@skillberth/discover";
import { type GeneralTool, toolVersion } from "@skillberth/export";
import { decodeText, editHeader, encodeText } from "@skillberth/schema";
import { bumpVersion, compareVersions, isSemver } from "@skillberth/versions";
import { readIfPresent, writeAtomically } from "@skillberth/workspace";
import { misuse } from "../failures.js";
import { addEntry, changelogPath } from "./changelog.js";

export interface BumpOptions {
  /** `major`, `minor`, `patch`, or the new version itself. */
  release: string;
  dryRun?: boolean;
}

export interface Bump {
  name: string;
  from: string | null;
  to: string;
  /** The file that states the version. */
  file: string;
  /** Null when there was nothing to enter. */
  changelog: string | null;
}

/** A bump, and the new bytes of each file that it changes. */
export interface PlannedBump {
  bump: Bump;
  files: { path: string; bytes: Buffer }[];
}

type SkillBumpOptions = BumpOptions & { notes?: readonly string[]; now: Date };

/** Raises a skill's version, dates its header, and enters `notes` in its changelog. */
export function bumpSkill(skill: OwnSkill, options: SkillBumpOptions): Bump {
  const planned = planBump(skill, options);
  if (!options.dryRun) writeBumps([planned]);
  return planned.bump;
}

export function writeBumps(planned: readonly PlannedBump[]): void {
  for (const { path, bytes } of planned.flatMap(({ files }) => files)) writeAtomically(path, bytes);
}

export function planBump(
  skill: OwnSkill,
  { release, notes = [], now }: SkillBumpOptions,
): PlannedBump {
  const { name, header, entry: file } = skill;
  const to = nextVersion(name, header.version, release);
  const date = now.toISOString().slice(0, 10);
  const set = { version: to, ...(header.updated !== null && { updated: date }) };
  const edited = editHeader(readFileSync(file), { set });
  const path = changelogPath(skill);
  const written = notes.filter((note) => note.trim() !== "");
  const changelog = addEntry(readIfPresent(path), { version: to, date, notes: written });

  return {
    bump: { name, from: header.version, to, file, changelog: changelog && path },
    files: [...(changelog ? [{ path, bytes: changelog }] : []), { path: file, bytes: edited }],
  };
}

/** Raises the version that a general tool states near its top. */
export function bumpTool({ name, path, version, tree }: GeneralTool, options: BumpOptions): Bump {
  const stating = tree.files.filter(
    ({ bytes }) => version !== null && toolVersion(bytes) === version,
  );
  const [first] = stating;
  if (version === null || !first) {
    const hint = `Put a comment such as "@version 1.0.0" near the top of ${path}.`;
    throw misuse("version-invalid", `The tool ${name} states no version.`, hint);
  }
  const to = nextVersion(name, version, options.release);
  const edits = stating.map((file) => {
    const decoded = decodeText(file.bytes);
    const lines = decoded.text.split(/(?<=\n)/);
    const at = lines.findIndex((line) => toolVersion(Buffer.from(line)) === version);
    const text = lines
      .map((line, index) => (index === at ? line.replace(version, to) : line))
      .join("");
    return { file: join(dirname(path), file.path), bytes: encodeText({ ...decoded, text }) };
  });
  if (!options.dryRun) for (const { file, bytes } of edits) writeAtomically(file, bytes);
  return { name, from: version, to, file: join(dirname(path), first.path), changelog: null };
}

function nextVersion(name: string, current: string | null, release: string): string {
  const hint = `Give major, minor, patch or a higher version: \`skillberth bump ${name} 2.0.0\`.`;
  if (release === "major" || release === "minor" || release === "patch") {
    const next = bumpVersion(current, release);
    if (next) return next;
    throw misuse("version-invalid", `The version of ${name}, "${current}", is not a number.`, hint);
  }
  if (!isSemver(release)) {
    throw misuse("version-invalid", `"${release}" is not a semantic version.`, hint);
  }
  // `1.2` may become `1.2.0`, which is what publishing needs.
  const order = compareVersions(release, current) ?? 1;
  if (order > 0 || (order === 0 && !isSemver(current))) return release;
  throw misuse("version-invalid", `${release} is not above ${name}'s version, ${current}.`, hint);
}
