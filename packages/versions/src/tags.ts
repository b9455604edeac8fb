// Git tags read as versions: `v1.2.0`, `1.2`, `2026-03-01`, and with a name before the number,
// `deploy@1.2.0`, `deploy-v1.2.0`, `deploy--v1.2.0` or `skills/deploy/v1.2.0`.
import { compareVersions, isRange } from "./order.js";

export interface VersionTag {
  name: string;
  /** What stands before the number. Empty for a tag of the whole repository. */
  prefix: string;
  version: string;
  /** Only tags of one series are compared: those with one prefix, and dates apart from numbers. */
  series: string;
}

/** As in `^1.0` or `deploy@^1.0`. */
export interface TagRange {
  prefix: string | null;
  range: string;
}

const TAG = /^(?:(.+?)(?:--|[-@/_]))??v?(\d+(?:\.\d+)*(?:-[\w.-]+)?(?:\+[\w.-]+)?)$/i;
const YEAR = /^\d{4}/;

export function parseVersionTag(name: string): VersionTag | null {
  const [, prefix = "", version] = TAG.exec(name) ?? [];
  if (version === undefined || compareVersions(version, version) === null) return null;
  return { name, prefix, version, series: YEAR.test(version) ? `${prefix} by date` : prefix };
}

export function parseTagRange(text: string): TagRange | null {
  const [, prefix = null, range = ""] = /^(?:(.+)@)?(.+)$/.exec(text) ?? [];
  return range !== "" && isRange(range) ? { prefix, range } : null;
}
