import { type SkillberthError, usage } from "@skillberth/schema";
import type { SourceKind } from "../origin.js";

/** What a typed source means. Its JSON never holds a credential. */
export interface ParsedSource {
  /** `registry` is a bare `name[@range]`; which registry is meant is not part of the spelling. */
  kind: SourceKind;
  /** The normalised source, as `Origin.id` spells it. */
  id: string;
  /** What to fetch, without credentials. */
  location: string;
  /** The folder to search within the source; "" is all of it. */
  subpath: string;
  /** A git ref, or a semver range. */
  ref?: string;
  /** A browser's URL does not show where a ref with slashes ends, so `subpath` may hold its rest. */
  refMayContinue?: boolean;
  /** The one skill that was asked for. */
  skill?: string;
  /** A plain web address may also be a git repository. This is how it reads then. */
  orGit?: ParsedSource;
  /** `location` with the credentials that were typed in it. Not enumerable. */
  readonly authorised?: string;
}

export function withCredentials(source: ParsedSource, authorised: string): ParsedSource {
  if (authorised === source.location) return source;
  return Object.defineProperty(source, "authorised", { value: authorised });
}

/** The text itself is not repeated: what cannot be parsed cannot be cleared of credentials. */
export function invalidSource(cause: string): SkillberthError {
  return usage(
    "source-invalid",
    `That is not a source: ${cause}.`,
    "Name a path (./skill), a repository (owner/repo, or a git URL), a web address, npm:<package>, or a skill in a registry.",
  );
}

/** Refuses what two URL parsers could read differently, since the id must name what is fetched. */
export function parseUrl(text: string): URL {
  if (text.includes("\\")) throw invalidSource("a URL cannot hold a backslash");
  if (/\/(\.|%2e){1,2}(?=$|[/?#])/i.test(text)) throw invalidSource("a URL cannot hold . or ..");
  if (/^[^/]*\/\/[^/]*@[^/]*@/.test(text)) throw invalidSource("write an @ in a password as %40");
  if (!URL.canParse(text)) throw invalidSource("it is not a valid URL");
  return new URL(text);
}

export function decodePart(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw invalidSource("it has a broken % escape");
  }
}

/** The names in a path, which may not climb. */
export function namesIn(path: string): string[] {
  const names = path.split("/").filter((name) => name !== "" && name !== ".");
  if (names.includes("..")) throw invalidSource("its path holds ..");
  if (/\p{Cc}/u.test(path)) throw invalidSource("it holds a control character");
  return names;
}
