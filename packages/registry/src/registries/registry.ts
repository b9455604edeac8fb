import type { SkillTree } from "@skillberth/bundle";
import type { Deprecation, Revision } from "@skillberth/versions";

/** What is said of a release after it is out. */
export interface Marks {
  /** Why it was withdrawn. */
  yanked?: string;
  deprecated?: Deprecation;
}

/** What the author's project is known by. None of it names a machine or holds a credential. */
export interface Home {
  /** The id of its git remote; a hash where that is a local path. */
  repository?: string;
  firstCommit?: string;
  /** A hash of its path, where it has no remote. */
  folder?: string;
  /** It is in no git repository. */
  loose?: true;
}

/** One published version of a skill. Only its marks ever change. */
export interface Release extends Marks {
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
  /** Absent from what the first release of Skillberth published. */
  publishedFrom?: Home;
}

/** A skill's latest release, in brief. */
export interface CatalogEntry
  extends Pick<Release, "version" | "description" | "type" | "tags" | "deprecated"> {
  name: string;
  tools: string[];
}

export interface Upload {
  name: string;
  release: Release;
  tree: SkillTree;
  /** Its bundle, as a ZIP. */
  bundle: Buffer;
  /** Throws to stop it, given the releases as they are when its turn has come. */
  admit(earlier: readonly Release[]): void;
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
  /** Gives these versions the marks whose keys are present. `undefined` takes one away. */
  mark(name: string, versions: readonly string[], marks: Marks): Promise<void>;
  /** Brings whatever is derived from the releases up to date. Safe to repeat. */
  finish(): Promise<void>;
}
