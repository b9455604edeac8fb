import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Origin, type ParsedSource, parseSource } from "@skillberth/workspace";
import { unsafe } from "./failures.js";
import { listLocal } from "./sources/local.js";
import type { Listing, SourceOptions, SourceSkill } from "./sources/source.js";

export interface ResolvedSource extends Required<Listing> {
  /** The skills that the spelling itself chose, as in `owner/repo@skill`. */
  preselected: string[];
}

/** `pinned` is the commit or version that was resolved then; `latest` is what its ref means now. */
export type Revision = "pinned" | "latest";

/** Opens each source once, however many skills are asked of it. */
export interface Resolver {
  resolveSource(text: string): Promise<ResolvedSource>;
  /** Finds one skill again. Its new origin is worked out afresh: the old one's id is only a claim. */
  resolveOrigin(origin: Origin, revision: Revision): Promise<SourceSkill>;
  close(): Promise<void>;
}

export function createResolver(options: SourceOptions): Resolver {
  const listings = new Map<string, Promise<Listing>>();
  const list = (source: ParsedSource): Promise<Listing> => {
    const key = JSON.stringify(source);
    const listing = listings.get(key) ?? listLocal(source, options.config.limits);
    listings.set(key, listing);
    return listing;
  };
  return {
    async resolveSource(text) {
      const path = resolve(options.workspace.cwd, text);
      const source = parseSource(existsSync(path) ? path : text, options.workspace);
      const preselected = source.skill ? [source.skill] : [];
      return { prefetch: async () => {}, ...(await list(source)), preselected };
    },
    async resolveOrigin(origin) {
      const { skills } = await list(parseSource(origin.location, options.workspace));
      const skill = skills.find((offered) => offered.origin.path === origin.path);
      if (skill) return skill;
      const message = `${origin.location} no longer has a skill at "${origin.path}".`;
      throw unsafe("skill-missing", message, "Install it again from where it is now.");
    },
    close: async () => {},
  };
}

/** Lists the skills of one source, in any spelling. Close it when they have been loaded. */
export async function resolveSource(
  text: string,
  options: SourceOptions,
): Promise<ResolvedSource & Pick<Resolver, "close">> {
  const resolver = createResolver(options);
  try {
    return { ...(await resolver.resolveSource(text)), close: resolver.close };
  } catch (error) {
    await resolver.close();
    throw error;
  }
}
