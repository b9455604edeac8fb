// The plugin that a skill lies in at its source, of which a set takes only the skills.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { folderSource, outlinePlugin, PLUGIN_MANIFESTS, readAtOnce } from "@skillberth/bundle";
import { type Diagnostic, expected, type Limits, listSome } from "@skillberth/schema";
import { contains, realPath } from "@skillberth/workspace";
import { note } from "./codes.js";

const PARTS_SHOWN = 8;

/** Its folder, if that is within `root`. */
export function pluginAround(skill: string, root: string): string | null {
  for (let at = dirname(realPath(skill)); contains(realPath(root), at); at = dirname(at)) {
    if (PLUGIN_MANIFESTS.some((manifest) => existsSync(join(at, manifest)))) return at;
    if (at === dirname(at)) break;
  }
  return null;
}

export function partsLeftIn(folder: string, limits: Limits): Diagnostic[] {
  const name = basename(folder);
  const warning = (what: string): Diagnostic => {
    const message = `Only skills are exported, so the rest of its plugin ${name} stays behind: ${what}`;
    return note("plugin-parts-left-out", message, "SKILL.md");
  };
  try {
    const plugin = { name, folder: "", declared: null, isSkill: false };
    const { components } = readAtOnce(outlinePlugin(folderSource(folder), plugin, { limits }));
    const parts = new Set(components.map((part) => `${part.kind} ${part.name}`));
    return parts.size > 0 ? [warning(`${listSome([...parts], PARTS_SHOWN)}.`)] : [];
  } catch (error) {
    return [warning(`it could not be listed. ${expected(error).message}`)];
  }
}
