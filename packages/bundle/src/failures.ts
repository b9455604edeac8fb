import { formatBytes, type Limits, type SkillberthError, unsafe } from "@skillberth/schema";

export const FETCH_AGAIN = "Download or export it again. Nothing was written.";

export function damagedArchive(label: string, cause: string): SkillberthError {
  return unsafe("archive-corrupt", `${label} is corrupt: ${cause}.`, FETCH_AGAIN);
}

const MEASURES: Record<keyof Limits, (limit: number) => string> = {
  skillFiles: (limit) => `${limit} files in a skill`,
  skillBytes: (limit) => `${formatBytes(limit)} for a skill`,
  depth: (limit) => `${limit} folder levels`,
  headerBytes: (limit) => `${formatBytes(limit)} for a header`,
  entryBytes: (limit) => `${formatBytes(limit)} for SKILL.md`,
  archiveEntries: (limit) => `${limit} entries in an archive or index`,
  archiveBytes: (limit) => `${formatBytes(limit)} for an unpacked archive`,
};

export function enforceLimit(
  limits: Limits,
  key: keyof Limits,
  found: number,
  subject: string,
): void {
  if (found <= limits[key]) return;
  throw unsafe(
    "limit-exceeded",
    `${subject} is over the limit of ${MEASURES[key](limits[key])}.`,
    `If that is expected, raise limits.${key} in config.json.`,
  );
}
