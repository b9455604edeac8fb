import type { SkillTree } from "@skillberth/bundle";
import type { Revision } from "@skillberth/versions";

/** One published version of a skill. Only `yanked` ever changes. */
export interface Release {
  formatVersion: 1;
  version: string;
  digest: string;
  description: string;
  type: string;
  tags: string[];
  /** Other skills, by semver range. */
  requires: Record<string, string>;
  /** The general tools that were copied into it. */
  tools: (Revision & { name: string })[];
  /** Modes are no part of the digest, so they are listed. */
  executables: string[];
  signer: string | null;
  published: string;
  /** Its changelog entry. */
  changes?: string;
  /** Why it was withdrawn. */
  yanked?: string;
}

/** A skill's latest release, in brief. */
export interface CatalogEntry extends Pick<Release, "version" | "description" | "type" | "tags"> {
  name: string;
  tools: string[];
}

export interface Upload {
  name: string;
  release: Release;
  tree: SkillTree;
  /** Its bundle, as a ZIP. */
  bundle: Buffer;
}

export interface Registry {
  /** What trust rules match. */
  readonly id: string;
  /** A spelling that opens it again from any folder. It holds no credential. */
  readonly location: string;
  /** Empty when the registry answers, but has no such skill. */
  releases(name: string): Promise<Release[]>;
  /** An archive that holds the release's bundle. It is not yet checked against the release. */
  download(name: string, release: Release): Promise<Buffer>;
  /** At least the skills that match `term`. */
  catalog(term: string): Promise<CatalogEntry[]>;
  /** Null when it can only be read. */
  readonly writer: RegistryWriter | null;
}

export interface RegistryWriter {
  /** False, with nothing changed, when that version is taken. */
  add(upload: Upload): Promise<boolean>;
  /** A null reason puts the version back. */
  setYanked(name: string, version: string, reason: string | null): Promise<void>;
  /** Brings whatever is derived from the releases up to date. Safe to repeat. */
  finish(): Promise<void>;
}
