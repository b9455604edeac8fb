import { below, type GatheredFile, isWithin } from "@skillberth/bundle";
import { compareText, isMarkdown } from "@skillberth/schema";
import { wayBetween } from "../scan/reference.js";
import { toolVersion, versionAmong } from "../tools.js";
import type { Collection, Entry } from "./collection.js";

/** The manifest's record of every file that came from outside the skill's folder. */
export function describeGathered(collection: Collection): GatheredFile[] {
  return collection.entries
    .flatMap((entry) => {
      const { file, from: source, kind, neededBy } = entry;
      if (kind === null) return [];
      const version = versionOf(collection, entry);
      return { path: file.path, source, kind, version, neededBy: [...neededBy].sort(compareText) };
    })
    .sort((left, right) => compareText(left.path, right.path));
}

function versionOf(collection: Collection, { from, file }: Entry): string | null {
  const { library, toolsFolder, entries } = collection;
  if (toolsFolder !== undefined && collection.isGeneralTool(from)) {
    const tool = below(toolsFolder, wayBetween(toolsFolder, from).split("/", 1)[0] as string);
    return (
      toolVersion(file.bytes) ??
      versionAmong(entries.filter((entry) => isWithin(tool, entry.from)).map((entry) => entry.file))
    );
  }
  const skill = library.skillOf(from);
  const header =
    skill === undefined || isWithin(skill, collection.path) ? null : library.entryOf(skill);
  if (header !== null || isMarkdown(from)) return library.headerOf(header ?? from).version;
  return toolVersion(file.bytes);
}
