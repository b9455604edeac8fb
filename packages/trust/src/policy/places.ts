// Where the layers of a policy are.

import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import {
  expandHome,
  projectAt,
  realPath,
  type Scope,
  STATE_FOLDER,
  type Workspace,
} from "@skillberth/workspace";
import { RECORDS_FOLDER } from "../stored/folder.js";
import { BLACKLIST, fileNameOf, REVIEWS, SOURCES } from "./formats.js";
import { type Citation, describeCitation, type LayerKind } from "./model.js";
import { isUrl, unavailable } from "./reader.js";
import { invalidRule } from "./rules.js";

/** Where a layer is: a folder of policy files, any of which may be absent, or one file. */
export interface LayerLocation {
  kind: LayerKind;
  file: string;
  folder: string | null;
  /** What its relative paths start from: a folder, or the URL of the file itself. */
  base: string;
  namedBy: string;
}

const REVIEW_NAMES = [fileNameOf(REVIEWS), RECORDS_FOLDER];
const POLICY_NAMES = [fileNameOf(SOURCES), fileNameOf(BLACKLIST), ...REVIEW_NAMES];

export function placeOfScope({ stateDir, libraryRoot }: Scope, kind: LayerKind): LayerLocation {
  const file = join(stateDir, fileNameOf(SOURCES));
  return { kind, file, folder: stateDir, base: libraryRoot, namedBy: "" };
}

/** Every folder above a project that is a project or could become one, outermost first. */
export function projectsAround({ root }: Scope, { home, user }: Workspace): Scope[] {
  const around: Scope[] = [];
  for (let folder = root; dirname(folder) !== folder; folder = dirname(folder)) {
    around.unshift(projectAt(dirname(folder)));
  }
  return around.filter((outer) => outer.root !== home && outer.stateDir !== user.stateDir);
}

/** The policy folder that an import of reviews means, if it means more than one file. */
export function reviewsFolderAt(location: string): string | null {
  if (isUrl(location)) return null;
  const candidates = REVIEW_NAMES.includes(basename(location)) ? [dirname(location)] : [];
  if (statSync(location, { throwIfNoEntry: false })?.isDirectory()) {
    candidates.unshift(join(location, STATE_FOLDER), location);
  }
  return candidates.find((folder) => holdsAny(folder, REVIEW_NAMES)) ?? null;
}

function holdsAny(folder: string, names: readonly string[]): boolean {
  return names.some((name) => existsSync(join(folder, name)));
}

export function organisationAt(location: string, cite: Citation): LayerLocation {
  const place = { kind: "organisation", namedBy: describeCitation(cite) } as const;
  if (isUrl(location) || !statSync(location, { throwIfNoEntry: false })?.isDirectory()) {
    // A sources.json on disk brings the files beside it, as in every other layer.
    const whole =
      !isUrl(location) && basename(location) === fileNameOf(SOURCES) && existsSync(location);
    const folder = whole ? dirname(location) : null;
    return { ...place, file: location, folder, base: baseOf(location) };
  }
  const folder = [join(location, STATE_FOLDER), location].find((candidate) =>
    holdsAny(candidate, POLICY_NAMES),
  );
  if (!folder) throw unavailable(location, place.namedBy, "the folder holds no policy file");
  const file = join(folder, fileNameOf(SOURCES));
  return { ...place, file, folder, base: baseOf(file) };
}

/** Another project's `.skillberth/` is read as that project reads it. */
export function baseOf(file: string): string {
  if (isUrl(file)) return file;
  const folder = dirname(file);
  return basename(folder) === STATE_FOLDER ? dirname(folder) : folder;
}

/** Makes absolute a path or URL that a policy names. */
export function locate(text: string, base: string, { home }: Workspace, cite: Citation): string {
  if (!isUrl(base) && !/^[a-z][a-z0-9+.-]+:\/\//i.test(text)) {
    const expanded = expandHome(text, home);
    return realPath(resolve(base, expanded));
  }
  const from = isUrl(base) ? base : undefined;
  const url = URL.canParse(text, from) ? new URL(text, from) : null;
  const loopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url?.hostname ?? "");
  if (!url || !(url.protocol === "https:" || (url.protocol === "http:" && loopback))) {
    throw invalidRule(cite, "a policy is fetched only over https", "Use an https URL, or a path.");
  }
  if (url.username !== "" || url.password !== "") {
    throw invalidRule(cite, "its URL holds a credential", "Take the credential out of the file.");
  }
  return url.href;
}
