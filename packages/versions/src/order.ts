import compareSemver from "semver/functions/compare.js";
import increment from "semver/functions/inc.js";
import satisfies from "semver/functions/satisfies.js";
import validSemver from "semver/functions/valid.js";
import validRange from "semver/ranges/valid.js";

export type Release = "major" | "minor" | "patch";

interface Parsed {
  numbers: bigint[];
  /** With its leading hyphen, or empty. */
  prerelease: string;
}

const DATE = /^\d{4}-\d\d-\d\d$/;
const NUMBERED = /^v?(\d+(?:\.\d+)*)(-[\w.-]+)?(?:\+[\w.-]+)?$/i;

/** Whether text is a semantic version exactly as written, which publishing needs. */
export function isSemver(text: string | null): text is string {
  return text !== null && /^\d\S*$/.test(text) && validSemver(text) !== null;
}

export function isRange(text: string): boolean {
  return validRange(text) !== null;
}

/**
 * Orders versions as people write them: `1.10` is above `1.9`, `v2` equals `2.0.0`, and dates
 * work. Null when either is absent or is not made of numbers.
 */
export function compareVersions(left: string | null, right: string | null): -1 | 0 | 1 | null {
  const [a, b] = [parse(left), parse(right)];
  if (!a || !b) return null;
  for (let index = 0; index < Math.max(a.numbers.length, b.numbers.length); index++) {
    const [x, y] = [a.numbers[index] ?? 0n, b.numbers[index] ?? 0n];
    if (x !== y) return x < y ? -1 : 1;
  }
  return compareSemver(`0.0.0${a.prerelease}`, `0.0.0${b.prerelease}`);
}

/** A skill with no usable version satisfies only a range that takes everything. */
export function satisfiesRange(
  version: string | null,
  range: string,
  { includePrerelease = false } = {},
): boolean {
  const semantic = completeVersion(version);
  return semantic === null
    ? validRange(range) === "*"
    : satisfies(semantic, range, { includePrerelease });
}

/** The next semantic version, counting from 0.0.0 when there is none. Null if it is no number. */
export function bumpVersion(version: string | null, release: Release): string | null {
  const semantic = version === null ? "0.0.0" : completeVersion(version);
  return semantic && increment(semantic, release);
}

/** The semantic version that text such as `1.0` or `v2` stands for. Null if it is no number. */
export function completeVersion(text: string | null): string | null {
  const parsed = parse(text);
  if (!parsed) return null;
  const [major, minor = 0n, patch = 0n] = parsed.numbers;
  return validSemver(`${major}.${minor}.${patch}${parsed.prerelease}`);
}

function parse(text: string | null): Parsed | null {
  const trimmed = text?.trim() ?? "";
  const [, core, prerelease = ""] =
    NUMBERED.exec(DATE.test(trimmed) ? trimmed.replaceAll("-", ".") : trimmed) ?? [];
  if (core === undefined || validSemver(`0.0.0${prerelease}`) === null) return null;
  return { numbers: core.split(".").map(BigInt), prerelease };
}
