import type { DocumentFormat } from "@skillberth/schema";
import type { CatalogEntry, Release } from "./registry.js";

export interface StoredRelease extends Release {
  archiveDigest?: string;
}

export interface StoredReleases {
  formatVersion: 1;
  name: string;
  releases: StoredRelease[];
}

export const MARK_FILE = "registry.json";
export const CATALOG_FILE = "catalog.json";
export const RELEASES_FOLDER = "releases";

export const MARK: DocumentFormat<{ formatVersion: 1 }> = { name: "registry", version: 1 };
export const RELEASES: DocumentFormat<StoredReleases> = { name: "releases", version: 1 };
export const CATALOG: DocumentFormat<{ formatVersion: 1; skills: CatalogEntry[] }> = {
  name: "catalog",
  version: 1,
};

export function releasesPath(name: string): string {
  return `${RELEASES_FOLDER}/${name}/releases.json`;
}

export function bundlePath(name: string, version: string): string {
  return `${RELEASES_FOLDER}/${name}/${name}-${spell(version)}.zip`;
}

/** The skill alone, with SKILL.md at the root, as other clients of a well-known index need it. */
export function archivePath(name: string, version: string): string {
  return `${RELEASES_FOLDER}/${name}/plain/${name}-${spell(version)}.zip`;
}

/** Buckets read a + as a space, and some disks take 1.0.0-RC for 1.0.0-rc. */
function spell(version: string): string {
  return version.replace(/\+.*/, "").replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}
