// Files are written in the order in which a reader follows them backwards: archives, then the
// skill's list of releases, then the indexes. So a crash leaves nothing listed that is not there.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ENTRY_FILE, entryFileOf, sha256, writeZip } from "@skillberth/bundle";
import { compareText, formatDocument, nameProblem, unsafe } from "@skillberth/schema";
import {
  readDocument,
  readIfPresent,
  withMutex,
  writeAtomically,
  writeDocument,
} from "@skillberth/workspace";
import { WELL_KNOWN_INDEX, WELL_KNOWN_SCHEMA } from "../sources/well-known.js";
import {
  archivePath,
  bundlePath,
  CATALOG_FILE,
  MARK,
  MARK_FILE,
  RELEASES,
  RELEASES_FOLDER,
  releasesPath,
  type StoredRelease,
  type StoredReleases,
} from "./layout.js";
import type { RegistryWriter } from "./registry.js";
import { byVersion, catalogEntryOf, findRelease, latestRelease } from "./releases.js";

/** Other clients drop an entry whose description is longer, counted in UTF-16 units. */
const MAX_INDEX_DESCRIPTION = 1024;

export function folderWriter(root: string): RegistryWriter {
  // Publishers on many machines share the folder, so the lock lies in it and no journal can serve.
  const inTurn = <T>(work: () => T): Promise<T> => withMutex(join(root, ".publishing"), work);
  const read = (name: string): StoredReleases =>
    readDocument(RELEASES, join(root, releasesPath(name))) ?? {
      formatVersion: 1,
      name,
      releases: [],
    };
  const write = (name: string, stored: StoredReleases): void =>
    writeDocument(RELEASES, join(root, releasesPath(name)), stored);

  return {
    async add({ name, release, tree, bundle, admit }) {
      const entry = entryFileOf(tree);
      const plain = tree.files.map((file) =>
        file === entry ? { ...file, path: ENTRY_FILE } : file,
      );
      // ZIP, because some clients misread long and non-ASCII names in a tar.
      const plainZip = await writeZip(plain);

      return inTurn(() => {
        const stored = read(name);
        if (findRelease(stored.releases, release.version)) return false;
        admit(stored.releases);
        if (!readDocument(MARK, join(root, MARK_FILE))) claim(root);
        removeStagedFiles(join(root, RELEASES_FOLDER, name));
        writeAtomically(join(root, bundlePath(name, release.version)), bundle);
        writeAtomically(join(root, archivePath(name, release.version)), plainZip);
        const added = { ...release, archiveDigest: `sha256:${sha256(plainZip)}` };
        write(name, { ...stored, releases: [...stored.releases, added].sort(byVersion) });
        return true;
      });
    },

    mark: (name, versions, marks) =>
      inTurn(() => {
        const stored = read(name);
        const releases = stored.releases.map((release) =>
          versions.includes(release.version) ? { ...release, ...marks } : release,
        );
        write(name, { ...stored, releases });
      }),

    async finish() {
      if (![MARK_FILE, RELEASES_FOLDER].every((path) => existsSync(join(root, path)))) return;
      await inTurn(() => {
        const names = readdirSync(join(root, RELEASES_FOLDER)).filter((name) => !nameProblem(name));
        const latest = names.sort(compareText).flatMap((name) => {
          const release = latestRelease(read(name).releases);
          return release ? { ...release, name } : [];
        });
        writeIndexes(root, latest);
      });
    },
  };
}

/** With the mutex held, these can only have been left by a publisher that was killed. */
function removeStagedFiles(folder: string): void {
  const paths = existsSync(folder) ? readdirSync(folder, { recursive: true }).map(String) : [];
  for (const path of paths) {
    if (/\._?skillberth-[\w-]+(\.tmp)?$/.test(path)) rmSync(join(folder, path));
  }
}

/** The indexes are replaced on every publish, so they must not be somebody else's files. */
function claim(root: string): void {
  const taken = [CATALOG_FILE, WELL_KNOWN_INDEX].find((path) => existsSync(join(root, path)));
  if (taken) {
    const message = `${root} is not a registry, and making it one would replace its ${taken}.`;
    throw unsafe("registry-occupied", message, "Publish to another folder, or move that file.");
  }
  writeDocument(MARK, join(root, MARK_FILE), { formatVersion: 1 });
}

function writeIndexes(root: string, latest: readonly (StoredRelease & { name: string })[]): void {
  const writeIfChanged = (path: string, value: unknown): void => {
    const text = formatDocument(value);
    if (readIfPresent(join(root, path))?.toString() !== text)
      writeAtomically(join(root, path), text);
  };
  writeIfChanged(CATALOG_FILE, {
    formatVersion: 1,
    skills: latest.map((release) => catalogEntryOf(release.name, release)),
  });
  writeIfChanged(WELL_KNOWN_INDEX, {
    $schema: WELL_KNOWN_SCHEMA,
    skills: latest
      .filter(({ name }) => !nameProblem(name, { ascii: true }))
      .map(({ name, version, description, archiveDigest }) => ({
        name,
        type: "archive",
        description: description.slice(0, MAX_INDEX_DESCRIPTION).replace(/[\uD800-\uDBFF]$/, ""),
        url: `../../${archivePath(name, version)}`,
        digest: archiveDigest,
      })),
  });
}
