export interface Limits {
  skillFiles: number;
  skillBytes: number;
  depth: number;
  headerBytes: number;
  /** The size of SKILL.md itself. */
  entryBytes: number;
  archiveEntries: number;
  archiveBytes: number;
}

const KiB = 1024;
const MiB = 1024 * KiB;

export const DEFAULT_LIMITS: Readonly<Limits> = {
  skillFiles: 10_000,
  skillBytes: 256 * MiB,
  depth: 32,
  headerBytes: 64 * KiB,
  entryBytes: 4 * MiB,
  archiveEntries: 100_000,
  archiveBytes: 1024 * MiB,
};

export function formatBytes(bytes: number): string {
  if (bytes < KiB) return `${bytes} B`;
  const [size, unit] =
    bytes < MiB ? [KiB, "KiB"] : bytes < KiB * MiB ? [MiB, "MiB"] : [KiB * MiB, "GiB"];
  return `${Number((bytes / size).toFixed(1))} ${unit}`;
}
