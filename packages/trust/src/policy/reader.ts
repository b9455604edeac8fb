import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "@skillberth/bundle";
import { advise, messageOf, next, type SkillberthError, unsafe } from "@skillberth/schema";
import { readIfPresent, type Workspace, writeAtomically } from "@skillberth/workspace";

export interface PolicyOptions {
  /** Gets a URL's body, or throws. Without it only cached copies are used. */
  fetch?(url: string): Promise<Uint8Array>;
  offline?: boolean;
  /** Leaves the cache as it is. */
  dryRun?: boolean;
}

/** Turns a file's bytes into a document, or throws. */
export type Parse<T> = (content: Uint8Array, location: string, warnings: string[]) => T;

/** Reads the documents that a policy names, which must exist. */
export interface Reader {
  read<T>(parse: Parse<T>, location: string, namedBy: string): Promise<T>;
  /** The file on this machine: for a URL, its cached copy. */
  pathOf(location: string): string;
  warnings: string[];
  /** The cached copies that were read, each with the day on which it was fetched. */
  standIns: { url: string; namedBy: string; day: string }[];
}

export function isUrl(location: string): boolean {
  return /^https?:\/\//i.test(location);
}

export function createReader(workspace: Workspace, options: PolicyOptions): Reader {
  const warnings: string[] = [];
  const standIns: Reader["standIns"] = [];
  const pathOf = (location: string): string =>
    isUrl(location)
      ? join(workspace.user.stateDir, "cache", "policy", `${sha256(location)}.json`)
      : location;

  const readRemote = async <T>(parse: Parse<T>, url: string, by: string): Promise<T> => {
    const cacheFile = pathOf(url);
    const fetch = options.offline ? undefined : options.fetch;
    let fresh: Uint8Array;
    try {
      if (!fetch) throw new Error("the network is not in use");
      fresh = await fetch(url);
    } catch (error) {
      const cause = messageOf(error).replace(/\.$/, "");
      const cached = readIfPresent(cacheFile);
      if (!cached) throw unavailable(url, by, `${cause}, and no copy is cached`);
      const day = statSync(cacheFile).mtime.toISOString().slice(0, 10);
      standIns.push({ url, namedBy: by, day });
      if (fetch) warnings.push(`${cause}. The copy of ${url} cached on ${day} stands in for it.`);
      return parse(cached, `The cached copy of ${url}`, warnings);
    }
    // Parsed first: a corrupt answer refuses the install, and leaves the last good copy alone.
    const document = parse(fresh, url, warnings);
    if (!options.dryRun) writeAtomically(cacheFile, fresh);
    return document;
  };

  return {
    warnings,
    standIns,
    pathOf,
    async read(parse, location, namedBy) {
      if (isUrl(location)) return readRemote(parse, location, namedBy);
      if (!statSync(location, { throwIfNoEntry: false })?.isFile()) {
        throw unavailable(location, namedBy, "there is no such file");
      }
      return parse(readFileSync(location), location, warnings);
    },
  };
}

export function unavailable(location: string, namedBy: string, cause: string): SkillberthError {
  return unsafe(
    "policy-unavailable",
    `The policy at ${location}, named by ${namedBy}, cannot be loaded: ${cause}.`,
    isUrl(location)
      ? advise`Use ${next("trust-list")} once while it can be reached, to cache it; or correct the address.`
      : "Correct the path, or restore the file. Nothing is installed under half a policy.",
  );
}
