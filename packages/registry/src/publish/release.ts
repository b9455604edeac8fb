import { join, posix } from "node:path";
import { OwnFolders, type OwnSkill } from "@skillberth/discover";
import { type PreparedExport, readTool } from "@skillberth/export";
import { compareText } from "@skillberth/schema";
import { contains, portableRelative, readIfPresent, type Scope } from "@skillberth/workspace";
import type { Release } from "../registries/registry.js";
import { changelogPath, changesIn } from "./changelog.js";

/** What a registry lists about a skill that is about to be published. */
export function describeRelease(
  skill: OwnSkill,
  prepared: PreparedExport,
  { version, signer, now }: Pick<Release, "version" | "signer"> & { now: Date },
): Release {
  const { header, tree } = prepared;
  return {
    formatVersion: 1,
    version,
    digest: tree.digest,
    description: header.description ?? "",
    type: skill.type,
    tags: header.tags,
    requires: header.dependencies.skills,
    tools: toolsIn(prepared, skill.scope),
    executables: executablesOf(prepared),
    signer,
    published: now.toISOString(),
    changes: changesIn(readIfPresent(changelogPath(skill)), version),
  };
}

export function executablesOf({ tree }: PreparedExport): string[] {
  return tree.files.flatMap(({ path, executable }) => (executable ? path : []));
}

/** Each is recorded as it lies in `tools/`, since export may rewrite the copy. */
function toolsIn({ manifest }: PreparedExport, scope: Scope): Release["tools"] {
  const sources = (manifest.gathered ?? []).map(({ source }) => join(scope.libraryRoot, source));
  if (sources.length === 0) return [];
  return new OwnFolders(scope).tools.flatMap((folder) => toolsAmong(sources, folder));
}

function toolsAmong(sources: readonly string[], toolsDir: string): Release["tools"] {
  const names = sources
    .filter((source) => contains(toolsDir, source))
    .flatMap((source) => {
      const [entry = "", ...below] = portableRelative(toolsDir, source).split("/");
      return below.length > 0 ? entry : posix.parse(entry).name;
    });
  return [...new Set(names)].sort(compareText).flatMap((name) => {
    const tool = readTool(toolsDir, name);
    return tool ? { name: tool.name, version: tool.version, digest: tool.tree.digest } : [];
  });
}
