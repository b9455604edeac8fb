import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Scope, Workspace } from "@skillberth/workspace";
import { DAY_MS, dayOf } from "../stored/dates.js";
import { RECORDS_FOLDER, refuseLookalikes } from "../stored/folder.js";
import { combineLayers } from "./combine.js";
import { BLACKLIST, fileNameOf, SOURCES } from "./formats.js";
import { readLayer } from "./layer.js";
import { describeCitation, type Layer, type Policy } from "./model.js";
import {
  type LayerLocation,
  locate,
  organisationAt,
  placeOfScope,
  projectsAround,
} from "./places.js";
import { createReader, type PolicyOptions, type Reader, unavailable } from "./reader.js";

const MAX_CHAIN = 8;

/**
 * Reads every layer that bears on `scope`. Throws if any part is corrupt, misspelled or out of
 * reach, since a part that is left out could be a ban.
 */
export async function loadPolicy(
  workspace: Workspace,
  scope: Scope,
  options: PolicyOptions = {},
): Promise<Policy> {
  const reader = createReader(workspace, options);
  const visited = new Map<string, Layer>();
  const folders = new Set<string>();

  const visit = async (place: LayerLocation, below: readonly string[] = []): Promise<Layer> => {
    // Inside the organisation's own repository one file is two layers.
    const key = `${place.kind} ${place.file}`;
    const known = visited.get(key);
    if (known) return known;
    if (below.includes(place.file) || below.length >= MAX_CHAIN) {
      throw unavailable(place.file, place.namedBy, "its chain of extends does not end");
    }
    if (place.folder) folders.add(place.folder);
    const layer = await readLayer(place, workspace, reader);
    if (layer.settings.extends !== undefined) {
      const cite = { layer: place.kind, file: place.file, at: "extends" };
      const location = locate(layer.settings.extends, place.base, workspace, cite);
      const parent = await visit(organisationAt(location, cite), [...below, place.file]);
      layer.above = [parent.file, ...parent.above];
    }
    visited.set(key, layer);
    return layer;
  };

  await visit(placeOfScope(workspace.user, "user"));
  const project = scope.kind === "project" ? scope : workspace.project;
  const nesting: string[] = [];
  if (project) {
    const around = projectsAround(project, workspace);
    for (const outer of around.filter(({ stateDir }) => existsSync(stateDir))) {
      nesting.push((await visit(placeOfScope(outer, "enclosing"))).file);
    }
    const own = await visit(placeOfScope(project, "project"));
    nesting.push(own.file);
    own.paths.push(...around.flatMap(restrictionPathsOf));
  }

  // An enclosing project that is also extended counts once, as an organisation.
  const layers = [...visited.values()].filter(
    ({ kind, file }) => kind !== "enclosing" || !visited.has(`organisation ${file}`),
  );
  for (const layer of layers) {
    layer.within = nesting.slice(0, Math.max(0, nesting.indexOf(layer.file)));
  }
  refuseStaleCopies(layers, reader, workspace.now());
  const isRead = (path: string): boolean => layers.some(({ paths }) => paths.includes(path));
  for (const folder of folders) refuseLookalikes(folder, isRead);
  return combineLayers(scope.kind, layers, [...new Set(reader.warnings)]);
}

/**
 * The files and folders, present or not, whose change can change a policy. For the records of
 * reviews, ask `reviewGroundsOf`. @internal
 */
export function policyPaths({ layers }: Policy): string[] {
  return [...new Set(layers.flatMap(({ paths }) => paths))];
}

/** Counted in calendar days, as is the life of everything that is kept of a decision. */
function refuseStaleCopies(layers: readonly Layer[], { standIns }: Reader, now: Date): void {
  for (const { url, namedBy, day } of standIns) {
    const age = (Date.parse(dayOf(now.toISOString())) - Date.parse(day)) / DAY_MS;
    const setter = layers.find(({ settings }) => age > (settings.maxCacheDays ?? age));
    if (!setter) continue;
    const rule = describeCitation({ layer: setter.kind, file: setter.file, at: "maxCacheDays" });
    throw unavailable(url, namedBy, `the copy cached on ${day} is older than ${rule} allows`);
  }
}

/** Where a folder above the project would get its first restriction. */
function restrictionPathsOf(outer: Scope): string[] {
  const names = [fileNameOf(SOURCES), fileNameOf(BLACKLIST), RECORDS_FOLDER];
  const paths = names.map((name) => join(outer.stateDir, name));
  // It may arrive with nothing in it but a misnamed file.
  return existsSync(outer.stateDir) ? paths : [outer.stateDir, ...paths];
}
