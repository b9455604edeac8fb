// A refused install leaves a file in `requests/`, which a pull request carries to the reviewer.
// It only points at bytes: it is never read as policy, and all that it says is checked.
import { lstatSync } from "node:fs";
import { isAbsolute, join, parse, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { sha256 } from "@skillberth/bundle";
import {
  type DocumentFormat,
  expected,
  type SkillberthError,
  suggestName,
  unsafe,
} from "@skillberth/schema";
import { emptyTree, type LockedSource } from "@skillberth/standing";
import { classify, loadPolicy, type Policy } from "@skillberth/trust";
import {
  contains,
  isPresent,
  namesIn,
  portableRelative,
  readDocument,
  type Scope,
  transact,
  type Workspace,
} from "@skillberth/workspace";

export interface InstallRequest {
  formatVersion: 1;
  digest: string;
  name: string;
  version: string | null;
  /** Absent when only a path of one machine leads to it. */
  source?: LockedSource;
  selfContained?: true;
}

export interface FiledRequest {
  path: string;
  request: InstallRequest;
}

/** What a plan does to the requests on file. */
export interface RequestChanges {
  left: FiledRequest[];
  /** The files to delete. */
  cleared: string[];
}

interface Place {
  workspace: Workspace;
  scope: Scope;
}

const FORMAT: DocumentFormat<InstallRequest> = { name: "request", version: 1 };

/** A file that cannot be read is handed to `onFault`, and stands in the way of nothing. */
export function readRequests(
  scope: Scope,
  onFault?: (file: string, error: SkillberthError) => void,
): FiledRequest[] {
  const files = namesIn(folderIn(scope)).filter((name) => /^[^.].*\.json$/.test(name));
  return files.sort().flatMap((file) => {
    const path = join(folderIn(scope), file);
    try {
      // Anyone's pull request can put a link here, to a device or to a file of the reviewer's.
      if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false) {
        throw unsafe("request-corrupt", `${path} is not a plain file.`, "Delete it.");
      }
      const request = readDocument(FORMAT, path);
      return request ? { path, request } : [];
    } catch (error) {
      onFault?.(file, expected(error));
      return [];
    }
  });
}

/** It names no person and no date, so that two branches which ask for the same write one file. */
export function requestFor(
  place: Place,
  skill: Pick<InstallRequest, "digest" | "name" | "version">,
  from: { source: LockedSource; selfContained: boolean },
): InstallRequest {
  const { digest, name, version } = skill;
  const source = portable(from.source, place);
  const origin = source && { source, ...(from.selfContained && { selfContained: true as const }) };
  return { formatVersion: 1, digest, name, version, ...origin };
}

/** A request is replaced by a later one for the same skill, and ended by installing its bytes. */
export function planRequests(
  scope: Scope,
  refused: readonly InstallRequest[],
  installed: ReadonlySet<string>,
): RequestChanges {
  const filed = readRequests(scope);
  const byDigest = new Map(filed.map((one) => [one.request.digest, one]));
  const left = refused.map(
    (request) => byDigest.get(request.digest) ?? { path: pathFor(scope, request), request },
  );
  const asked = new Set(refused.map(({ digest }) => digest));
  const skills = new Set(refused.map(skillOf));
  const cleared = filed.filter(
    ({ request }) =>
      !asked.has(request.digest) && (installed.has(request.digest) || skills.has(skillOf(request))),
  );
  return { left, cleared: cleared.map(({ path }) => path) };
}

export async function fileRequests(
  { workspace, scope }: Place,
  { left, cleared }: RequestChanges,
): Promise<void> {
  if (cleared.length === 0 && left.every(({ path }) => isPresent(path))) return;
  await transact(workspace, scope, (transaction) => {
    for (const path of cleared.filter(isPresent)) transaction.takeAway(path);
    for (const { path, request } of left) {
      if (!isPresent(path)) transaction.writeFile(path, textOf(request));
    }
  });
}

/** Whether some bytes are approved or banned, as far as their digest and name can show. */
export function isSettled(
  policy: Policy,
  { name, digest, version }: Pick<InstallRequest, "name" | "digest" | "version">,
  now: Date,
): boolean {
  const bytes = { name, version, tree: emptyTree(digest), origin: null, signer: null, own: null };
  return classify(policy, bytes, now) !== "untrusted";
}

/** Deletes the requests that have had their answer. */
export async function dropSettledRequests(options: Place & { dryRun?: boolean }): Promise<void> {
  const { workspace, scope, dryRun } = options;
  const filed = dryRun ? [] : readRequests(scope);
  if (filed.length === 0) return;
  // A ban can be made while the policy is broken. Its request then goes later.
  const policy = await loadPolicy(workspace, scope, { offline: true }).catch(expected);
  if (policy instanceof Error) return;
  const settled = filed.filter(({ request }) => isSettled(policy, request, workspace.now()));
  await fileRequests(options, { left: [], cleared: settled.map(({ path }) => path) });
}

/** A request's source, as it is reached from this checkout. */
export function sourceOf({ source }: InstallRequest, scope: Scope): LockedSource | null {
  if (source?.kind !== "git" || !source.location.startsWith(".")) return source ?? null;
  return { ...source, location: pathToFileURL(resolve(scope.root, source.location)).href };
}

/** A place on disk is named from the project, unless the way there spells out this machine. */
function portable(source: LockedSource, { workspace, scope }: Place): LockedSource | null {
  const { location } = source;
  const isUrl = /^file:/i.test(location);
  if (!isUrl && !isAbsolute(location) && !location.startsWith(".")) return source;

  const path = isUrl ? fileURLToPath(location) : resolve(scope.root, location);
  const way = portableRelative(scope.root, path);
  const turn = resolve(scope.root, /^(\.\.\/)*/.exec(`${way}/`)?.[0] ?? "");
  const entersHome = contains(workspace.home, path) && !contains(workspace.home, turn);
  if (isAbsolute(way) || turn === parse(turn).root || entersHome) return null;
  return { ...source, location: /^\.\.(\/|$)/.test(way) ? way : `./${way}` };
}

function skillOf({ name, source }: InstallRequest): string {
  return JSON.stringify([name, source?.location, source?.path]);
}

/** On one line, since git takes a deleted file and a new one with like lines for a rename. */
function textOf(request: InstallRequest): string {
  return `${JSON.stringify(request)}\n`;
}

/** Named after its content, so that no two branches give one file two texts. */
function pathFor(scope: Scope, request: InstallRequest): string {
  const readable = suggestName(request.name, { ascii: true })?.slice(0, 40) ?? "skill";
  return join(folderIn(scope), `${readable}-${sha256(textOf(request)).slice(0, 12)}.json`);
}

function folderIn({ stateDir }: Scope): string {
  return join(stateDir, "requests");
}
