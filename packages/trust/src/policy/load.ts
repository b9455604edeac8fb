import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { DocumentFormat } from "@skillberth/schema";
import {
  readDocument,
  realPath,
  type Scope,
  STATE_FOLDER,
  type Workspace,
} from "@skillberth/workspace";
import { combineLayers } from "./combine.js";
import { BLACKLIST, fileNameOf, REVIEWS, SOURCES } from "./formats.js";
import {
  type Citation,
  describeCitation,
  type Layer,
  type LayerKind,
  type Policy,
} from "./model.js";
import { createReader, isUrl, type PolicyOptions, type Reader, unavailable } from "./reader.js";
import { canonicalKey, invalidRule, sourcePattern, toBan } from "./rules.js";

/** Where a layer is: a folder of the three files, any of which may be absent, or one file. */
interface Place {
  kind: LayerKind;
  file: string;
  folder: string | null;
  /** What its relative paths start from: a folder, or the URL of the file itself. */
  base: string;
  namedBy: string;
}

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
  const layers = new Map<string, Layer>();

  const visit = async (place: Place, below: readonly string[]): Promise<Layer> => {
    // Inside the organisation's own repository one file is two layers.
    const key = `${place.kind} ${place.file}`;
    const known = layers.get(key);
    if (known) return known;
    if (below.includes(place.file) || below.length >= MAX_CHAIN) {
      throw unavailable(place.file, place.namedBy, "its chain of extends does not end");
    }
    const layer = await readLayer(place, workspace, reader);
    if (layer.settings.extends !== undefined) {
      const cite = { layer: place.kind, file: place.file, at: "extends" };
      const location = locate(layer.settings.extends, place.base, workspace, cite);
      const parent = await visit(organisationAt(location, cite), [...below, place.file]);
      layer.above = [parent.file, ...parent.above];
    }
    layers.set(key, layer);
    return layer;
  };

  const project = scope.kind === "project" ? scope : workspace.project;
  for (const { kind, stateDir, libraryRoot } of [workspace.user, ...(project ? [project] : [])]) {
    const file = join(stateDir, fileNameOf(SOURCES));
    await visit({ kind, file, folder: stateDir, base: libraryRoot, namedBy: "" }, []);
  }
  return combineLayers(scope.kind, [...layers.values()], reader.warnings);
}

async function readLayer(place: Place, workspace: Workspace, reader: Reader): Promise<Layer> {
  const { kind, file, folder, base } = place;
  const settings =
    folder === null
      ? await reader.read(SOURCES, file, place.namedBy)
      : (readDocument(SOURCES, file) ?? {});
  const cite = (at: string, where = file): Citation => ({ layer: kind, file: where, at });

  /** The layer's own file of a format, then those that it imports. */
  const gather = async <T>(
    format: DocumentFormat<T>,
    key: "importReviews" | "importBlacklists",
  ): Promise<{ document: T; from: string; imported: boolean }[]> => {
    const own = folder && join(folder, fileNameOf(format));
    const document = own && readDocument(format, own);
    const imports = (settings[key] ?? []).map(async (text, index) => {
      const naming = cite(`${key}[${index}]`);
      const from = locate(text, base, workspace, naming);
      const imported = await reader.read(format, from, describeCitation(naming));
      return { document: imported, from, imported: true };
    });
    const local = document ? [{ document, from: own, imported: kind === "organisation" }] : [];
    return [...local, ...(await Promise.all(imports))];
  };

  return {
    kind,
    file,
    above: [],
    settings,
    sources: (settings.sources ?? []).map((text, index) => {
      const where = cite(`sources[${index}]`);
      return { ...sourcePattern(text, base, workspace, where), cite: where };
    }),
    keys: (settings.keys ?? []).map((stored, index) => ({
      key: canonicalKey(stored.key),
      class: stored.class ?? "trusted",
      name: stored.name ?? null,
      cite: cite(`keys[${index}]`),
    })),
    bans: (await gather(BLACKLIST, "importBlacklists")).flatMap(({ document, from, imported }) =>
      (document.entries ?? []).map((entry, index) =>
        toBan(entry, imported ? baseOf(from) : base, workspace, cite(`entries[${index}]`, from)),
      ),
    ),
    reviews: (await gather(REVIEWS, "importReviews")).flatMap(({ document, from, imported }) =>
      document.reviews.map((review, index) => ({
        review,
        imported,
        cite: cite(`reviews[${index}]`, from),
      })),
    ),
  };
}

function organisationAt(location: string, cite: Citation): Place {
  const place = { kind: "organisation", namedBy: describeCitation(cite) } as const;
  if (isUrl(location) || !statSync(location, { throwIfNoEntry: false })?.isDirectory()) {
    // A sources.json on disk brings the two files beside it, as in every other layer.
    const whole =
      !isUrl(location) && basename(location) === fileNameOf(SOURCES) && existsSync(location);
    const folder = whole ? dirname(location) : null;
    return { ...place, file: location, folder, base: baseOf(location) };
  }
  const folder = [join(location, STATE_FOLDER), location].find((candidate) =>
    [SOURCES, BLACKLIST, REVIEWS].some((format) => existsSync(join(candidate, fileNameOf(format)))),
  );
  if (!folder) throw unavailable(location, place.namedBy, "the folder holds no policy file");
  const file = join(folder, fileNameOf(SOURCES));
  return { ...place, file, folder, base: baseOf(file) };
}

/** Another project's `.skillberth/` is read as that project reads it. */
function baseOf(file: string): string {
  if (isUrl(file)) return file;
  const folder = dirname(file);
  return basename(folder) === STATE_FOLDER ? dirname(folder) : folder;
}

/** Makes absolute a path or URL that a policy names. */
function locate(text: string, base: string, { home }: Workspace, cite: Citation): string {
  if (!isUrl(base) && !/^[a-z][a-z0-9+.-]+:\/\//i.test(text)) {
    const expanded = text.replace(/^~(?=$|[/\\])/, () => home);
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
