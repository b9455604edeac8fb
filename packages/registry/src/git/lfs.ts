// The user's git-lfs fetches large files, with their credentials, into the cached repository.
import { join } from "node:path";
import { type LfsPointer, sha256 } from "@skillberth/bundle";
import { expected, unsafe } from "@skillberth/schema";
import { readIfPresent } from "@skillberth/workspace";
import { notCached } from "../failures.js";
import { localGit, type Repository, remoteGit } from "./run.js";

const STORE = "lfs";

/** The real file. `settings` is the id of the commit's `.lfsconfig`, if it has one. */
export async function fetchLargeFile(
  repository: Repository,
  { oid, size }: LfsPointer,
  settings: string | undefined,
): Promise<Buffer> {
  const { folder, source, options } = repository;
  const kept = readIfPresent(join(folder, STORE, "objects", oid.slice(0, 2), oid.slice(2, 4), oid));
  if (kept && sha256(kept) === oid) return kept;
  if (options.offline) throw notCached(`A large file of ${source.location}`);

  const server = settings && (await serverIn(repository, settings));
  const args = [
    `lfs.storage=${STORE}`,
    "lfs.fetchinclude=",
    "lfs.fetchexclude=",
    `lfs.transfer.maxretries=${Math.max(options.config.network.retries, 1)}`,
    ...(server ? [`lfs.url=${server}`] : []),
  ].flatMap((setting) => ["-c", setting]);
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize ${size}\n`;
  const bytes = await remoteGit(repository, [...args, "lfs", "smudge", "--", oid], pointer, size);
  if (sha256(bytes) === oid) return bytes;
  const message = `git-lfs did not deliver the file that ${source.location} points at.`;
  throw unsafe("digest-mismatch", message, `Delete ${folder} and try again.`);
}

/** A repository may move its large files within its own host. Another host is not the one named. */
async function serverIn(repository: Repository, settings: string): Promise<string | null> {
  const args = ["config", `--blob=${settings}`, "--no-includes", "--get", "lfs.url"];
  const url = await localGit(repository, args).then(
    (output) => output.toString().trim(),
    (error: unknown) => void expected(error),
  );
  if (!url || !URL.canParse(url)) return null;
  const { hostname, host } = new URL(url);
  if (hostname !== "" && hostname === repository.source.id.split(/[:/]/)[0]) return url;
  const message = `Its .lfsconfig names ${host || "a folder"}, which is not the host that you named.`;
  throw unsafe("source-unreachable", message, "Clone the repository, and name that folder.");
}
