import { statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { findSkills, openPath } from "@skillberth/bundle";
import type { Limits } from "@skillberth/schema";
import { type ParsedSource, realPath } from "@skillberth/workspace";
import { type Listing, offer } from "./source.js";

/** A folder or an archive on this machine. The path of a SKILL.md means the skill around it. */
export async function listLocal(source: ParsedSource, limits: Limits): Promise<Listing> {
  const isEntry =
    basename(source.location).toLowerCase() === "skill.md" &&
    statSync(source.location, { throwIfNoEntry: false })?.isFile();
  const location = isEntry ? dirname(source.location) : source.location;
  const opened = await openPath(location, { limits });
  const { skills, skipped } = findSkills(opened, { limits, within: source.subpath });
  const origin = { kind: opened.kind, id: realPath(location), location };
  return {
    skills: skills.map((found) => offer(found, origin)),
    skipped,
    warnings: [...opened.warnings],
  };
}
