import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { OwnSkill } from "@skillberth/discover";
import { type GeneralTool, toolVersion } from "@skillberth/export";
import {
  advise,
  decodeText,
  editHeader,
  encodeText,
  next,
  usage,
  withImpliedHeader,
} from "@skillberth/schema";
import { bumpVersion, compareVersions, completeVersion, isSemver } from "@skillberth/versions";
import { readIfPresent, type Transaction, transactSync } from "@skillberth/workspace";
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

const FIRST_VERSION = "0.1.0";

type SkillBumpOptions = BumpOptions & { notes?: readonly string[]; now: Date };

/** `bumpNamed` for a caller that cannot wait: it takes no lock, and does not ask whose the skill is. */
export function bumpSkill(skill: OwnSkill, options: SkillBumpOptions): Bump {
  return writeNow(planBump(skill, options), options);
}

/** `bumpNamedTool` for a caller that cannot wait. */
export function bumpTool(tool: GeneralTool, options: BumpOptions): Bump {
  return writeNow(planToolBump(tool, options), options);
}

export function stageBump(transaction: Transaction | null, { bump, files }: PlannedBump): Bump {
  for (const { path, bytes } of files) transaction?.writeFile(path, bytes);
  return bump;
}

function writeNow(planned: PlannedBump, { dryRun }: BumpOptions): Bump {
  return dryRun ? planned.bump : transactSync((transaction) => stageBump(transaction, planned));
}

/** Raises a skill's version, dates its header, and enters `notes` in its changelog. */
export function planBump(
  skill: OwnSkill,
  { release, notes = [], now }: SkillBumpOptions,
): PlannedBump {
  const { name, header, entry: file } = skill;
  const to = nextVersion(name, header.version, release);
  const date = now.toISOString().slice(0, 10);
  const set = { version: to, ...(header.updated !== null && { updated: date }) };
  const edited = editHeader(headedBytesOf(skill), { set, mend: false });
  const path = changelogPath(skill);
  const written = notes.filter((note) => note.trim() !== "");
  const changelog = addEntry(readIfPresent(path), { version: to, date, notes: written });

  return {
    bump: { name, from: header.version, to, file, changelog: changelog && path },
    files: [...(changelog ? [{ path, bytes: changelog }] : []), { path: file, bytes: edited }],
  };
}

/** Gives a skill that has no semantic version its first, and changes nothing else. `1.0` is completed. */
export function planFirstVersion(skill: OwnSkill): PlannedBump {
  const { name, header, entry: file } = skill;
  const to = completeVersion(header.version) ?? FIRST_VERSION;
  return {
    bump: { name, from: header.version, to, file, changelog: null },
    files: [
      {
        path: file,
        bytes: editHeader(headedBytesOf(skill), { set: { version: to }, mend: false }),
      },
    ],
  };
}

/** A workflow in plain Markdown needs a header to hold its version. */
function headedBytesOf({ entry, name, diagnostics }: OwnSkill): Buffer {
  const bytes = readFileSync(entry);
  return diagnostics.some(({ code }) => code === "header-implied")
    ? withImpliedHeader(bytes, name)
    : bytes;
}

/** Raises the version that a general tool states near its top. */
export function planToolBump(
  { name, path, version, tree }: GeneralTool,
  options: BumpOptions,
): PlannedBump {
  const stating = tree.files.filter(
    ({ bytes }) => version !== null && toolVersion(bytes) === version,
  );
  const [first] = stating;
  if (version === null || !first) {
    const hint = `Put a comment such as "@version 1.0.0" near the top of ${path}.`;
    throw usage("version-invalid", `The tool ${name} states no version.`, hint);
  }
  const to = nextVersion(name, version, options.release);
  const files = stating.map((file) => {
    const decoded = decodeText(file.bytes);
    const lines = decoded.text.split(/(?<=\n)/);
    const at = lines.findIndex((line) => toolVersion(Buffer.from(line)) === version);
    const text = lines
      .map((line, index) => (index === at ? line.replace(version, to) : line))
      .join("");
    return { path: join(dirname(path), file.path), bytes: encodeText({ ...decoded, text }) };
  });
  const file = join(dirname(path), first.path);
  return { bump: { name, from: version, to, file, changelog: null }, files };
}

function nextVersion(name: string, current: string | null, release: string): string {
  const hint = advise`Give major, minor, patch or a higher version, as with ${next("bump", { subject: name, release: "2.0.0" })}.`;
  if (release === "major" || release === "minor" || release === "patch") {
    const raised = bumpVersion(current, release);
    if (raised) return raised;
    throw usage("version-invalid", `The version of ${name}, "${current}", is not a number.`, hint);
  }
  if (!isSemver(release)) {
    throw usage("version-invalid", `"${release}" is not a semantic version.`, hint);
  }
  // `1.2` may become `1.2.0`, which is what publishing needs.
  const order = compareVersions(release, current) ?? 1;
  if (order > 0 || (order === 0 && !isSemver(current))) return release;
  throw usage("version-invalid", `${release} is not above ${name}'s version, ${current}.`, hint);
}
