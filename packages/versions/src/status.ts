import { compareVersions } from "./order.js";

/** One side of a comparison. Most skills have no version, so content decides where numbers cannot. */
export interface Revision {
  version: string | null;
  digest: string;
}

export type VersionStatus =
  | "current"
  | "behind"
  | "ahead"
  /** The same version, with other content. */
  | "edited"
  /** Edited here, and central has moved too. */
  | "diverged"
  | "unpublished"
  /** Central could not be reached. */
  | "unknown";

export interface Sides {
  local: Revision;
  /** Null when central does not have the skill. */
  central: Revision | null;
  /** What local started from: the lock's record, or the release with local's version. */
  baseline?: Revision | null;
}

export function versionStatus({
  local,
  central,
  baseline,
}: Sides): Exclude<VersionStatus, "unknown"> {
  if (central === null) return "unpublished";
  if (local.digest === central.digest) return "current";
  const order = compareVersions(local.version, central.version) ?? 0;
  if (!baseline) return order > 0 ? "ahead" : order < 0 ? "behind" : "edited";

  const edited = local.digest !== baseline.digest;
  const moved = central.digest !== baseline.digest;
  const downgraded = (compareVersions(central.version, baseline.version) ?? 0) < 0;
  if (edited && moved && !downgraded) return "diverged";
  if (order > 0) return "ahead";
  return edited ? "edited" : "behind";
}
