// The skills that a search passes over: retired ones, templates, and those inside another skill.
import { posix } from "node:path";
import { below, locateSkills, readEntry, resolvePath } from "@skillberth/bundle";
import { expected, readHeader } from "@skillberth/schema";
import { type PluginSource, whileFetched } from "./plugins.js";

export interface UnlistedSkill {
  name: string;
  /** Within the source. */
  path: string;
}

export async function findUnlisted(source: PluginSource, within: string): Promise<UnlistedSkill[]> {
  const { files, limits } = source;
  const locate = (everywhere: boolean): ReturnType<typeof locateSkills>["locations"] =>
    locateSkills(files, { limits, within, everywhere }).locations;
  const listed = new Set(locate(false).map(({ folder }) => folder));
  const others = locate(true).filter(({ folder }) => !listed.has(folder));

  const headers = others.flatMap(({ folder, entry }) => {
    const found = resolvePath(files, below(folder, entry));
    return "kind" in found ? found.path : [];
  });
  const nameIn = (path: string): string | undefined => {
    try {
      return readHeader(readEntry(files, path, { limits })).header.name?.trim();
    } catch (error) {
      expected(error); // Loading it reports that.
      return undefined;
    }
  };
  return whileFetched(source, headers, () =>
    others.map(({ folder, entry }) => ({
      name: nameIn(below(folder, entry)) ?? posix.basename(folder),
      path: folder,
    })),
  );
}
