// The two lock files of the `skills` installer, which `gh skill` also writes. They are only read.
import { createHash } from "node:crypto";
import { join, posix, resolve } from "node:path";
import type { SkillTree } from "@skillberth/bundle";
import type { Skipped } from "@skillberth/discover";
import { compareText, decodeText, expected, isRecord, messageOf, unsafe } from "@skillberth/schema";
import {
  type Origin,
  parseSource,
  readIfPresent,
  type Scope,
  type Workspace,
} from "@skillberth/workspace";

export interface ForeignEntry {
  /** A spelling of its source; null when the entry names none that can be read. */
  source: string | null;
  /** The skill's folder within that source, if it was recorded. */
  path: string | null;
  /** Of the source's folder at the time: see `matchesHash`. */
  hash: string | null;
  pinned: boolean;
}

/** By skill name. Empty when the scope has no such file; a corrupt or too new one is thrown. */
export function readForeignLock(workspace: Workspace, scope: Scope): Map<string, ForeignEntry> {
  const newest = scope.kind === "project" ? 1 : 3;
  const paths = foreignLockPaths(workspace, scope);
  const entries = paths.flatMap((path) => Object.entries(readSkills(path, newest)));
  return new Map(
    entries.map(([name, entry]) => [name, toEntry(isRecord(entry) ? entry : {}, workspace, scope)]),
  );
}

export function foreignLockPaths({ home, env }: Workspace, scope: Scope): string[] {
  if (scope.kind === "project") return [join(scope.root, "skills-lock.json")];
  const inState = env.XDG_STATE_HOME
    ? [join(env.XDG_STATE_HOME, "skills", ".skill-lock.json")]
    : [];
  return [join(home, ".agents", ".skill-lock.json"), ...inState];
}

/** By folder name, so that a ban on a source finds that installer's skills too. */
export function readForeignOrigins(
  workspace: Workspace,
  scope: Scope,
  skipped: Skipped[],
): Map<string, Origin> {
  const origins = new Map<string, Origin>();
  try {
    for (const [name, { source, path }] of readForeignLock(workspace, scope)) {
      if (source === null) continue;
      const { kind, id, location, subpath } = parseSource(source, workspace);
      origins.set(name, { kind, id, location, path: path ?? subpath });
    }
  } catch (error) {
    skipped.push({ path: scope.root, reason: expected(error).message });
  }
  return origins;
}

/** Forty digits are a git tree's id. Sixty-four are one SHA-256 over each path and its bytes. */
export function matchesHash({ files }: SkillTree, hash: string | null): boolean {
  if (hash?.length === 40) return gitTreeId(files).toString("hex") === hash;
  const sum = createHash("sha256");
  // In the order of this machine's locale, as that installer has it.
  for (const { path, bytes } of files.toSorted((a, b) => a.path.localeCompare(b.path))) {
    sum.update(path).update(bytes);
  }
  return sum.digest("hex") === hash;
}

function readSkills(path: string, newest: number): Record<string, unknown> {
  const bytes = readIfPresent(path);
  if (!bytes) return {};
  const corrupt = (cause: string): Error =>
    unsafe(
      "foreign-lock-corrupt",
      `${path} cannot be read: ${cause}.`,
      "Repair it, or move it away.",
    );
  let lock: unknown;
  try {
    lock = JSON.parse(decodeText(bytes).text);
  } catch (error) {
    throw corrupt(messageOf(error));
  }
  if (!isRecord(lock) || !isRecord(lock.skills)) throw corrupt('it has no "skills" object');
  if (typeof lock.version === "number" && lock.version > newest) {
    const message = `${path} has version ${lock.version}; this Skillberth reads up to ${newest}.`;
    throw unsafe("foreign-lock-too-new", message, "Upgrade Skillberth.");
  }
  return lock.skills;
}

function toEntry(entry: Record<string, unknown>, workspace: Workspace, scope: Scope): ForeignEntry {
  const text = (key: string): string | null =>
    typeof entry[key] === "string" && /^\P{Cc}+$/u.test(entry[key]) ? entry[key] : null;
  const file = text("skillPath");
  let source = spellSource(text, scope);
  try {
    // A bare word would be looked up in a registry, which is not what that lock means by it.
    if (source && parseSource(source, workspace).kind === "registry") source = null;
  } catch (error) {
    expected(error);
    source = null;
  }
  return {
    source,
    path: file && posix.dirname(file).replace(/^\.$/, ""),
    hash: text("computedHash") ?? text("skillFolderHash"),
    pinned: text("pinnedRef") !== null,
  };
}

function spellSource(text: (key: string) => string | null, scope: Scope): string | null {
  const [source, url, type] = [text("source"), text("sourceUrl"), text("sourceType")];
  const ref = text("pinnedRef") ?? text("ref");
  const atRef = ref ? `#${ref}` : "";
  const site = type === "well-known" ? text("sourceBaseUrl") : null;
  // Beside it, `sourceUrl` is of one file, which may lie on another host.
  if (site) return site;
  const address = url ?? source;
  if (address === null) return null;
  switch (type) {
    case "local":
      return resolve(scope.root, source ?? address);
    case "node_modules":
      return `npm:${source}${text("version") ? `@${text("version")}` : ""}`;
    case "well-known":
      return url ? url.replace(/\/\.well-known\/.*/, "") : `https://${source}`;
    default:
      if (url === null && (type === "github" || type === "gitlab"))
        return `${type}:${source}${atRef}`;
      return `${/^https?:/i.test(address) ? "git+" : ""}${address}${atRef}`;
  }
}

function gitTreeId(files: SkillTree["files"]): Buffer {
  const idOf = (type: string, body: Buffer): Buffer =>
    createHash("sha1").update(`${type} ${body.length}\0`).update(body).digest();
  // A folder's name ends in a slash here, which is also how git orders it.
  const children = new Map<string, SkillTree["files"][number][]>();
  for (const file of files) {
    const name = file.path.slice(0, file.path.indexOf("/") + 1 || undefined);
    if (!children.has(name)) children.set(name, []);
    children.get(name)?.push({ ...file, path: file.path.slice(name.length) });
  }
  const rows = [...children]
    .sort(([left], [right]) => compareText(left, right))
    .flatMap(([name, below]) => {
      const [file] = below;
      if (name.endsWith("/") || !file) {
        return [Buffer.from(`40000 ${name.slice(0, -1)}\0`), gitTreeId(below)];
      }
      const mode = file.executable ? "100755" : "100644";
      return [Buffer.from(`${mode} ${name}\0`), idOf("blob", file.bytes)];
    });
  return idOf("tree", Buffer.concat(rows));
}
