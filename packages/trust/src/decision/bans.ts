import { fileURLToPath } from "node:url";
import { advise, type Hint, type Hinted, hinted } from "@skillberth/schema";
import type { Origin } from "@skillberth/workspace";
import coerce from "semver/functions/coerce.js";
import satisfies from "semver/functions/satisfies.js";
import { type Ban, describeCitation, type Policy, type SourcePattern } from "../policy/model.js";
import { asCopyOf } from "../similarity/fingerprint.js";
import { unblockStep } from "./hints.js";
import type { Identity } from "./model.js";
import { isSignedUnder } from "./publisher.js";

export interface BanMatch extends Pick<Ban, "entry" | "cite">, Hinted {
  /** What matched, such as "its name is pdf". */
  matched: string;
  /** A whole sentence: what matched, the rule and its reason. */
  message: string;
}

/** The blacklist alone, which needs no vetting. Null when nothing in any layer matches. */
export function findBan(
  { bans, keys }: Pick<Policy, "bans"> & Partial<Pick<Policy, "keys">>,
  skill: Identity,
): BanMatch | null {
  for (const ban of bans) {
    const matched = match(ban, skill, keys) ?? matchPlugin(ban, skill);
    if (matched === null) continue;
    const { entry, cite } = ban;
    const reason = entry.reason ? ` Reason given: ${entry.reason}` : "";
    return {
      entry,
      cite,
      matched,
      message: `${skill.name} is blacklisted by ${describeCitation(cite)}: ${matched}.${reason}`,
      ...hinted(advise`No review or flag overrides a ban. If it is a mistake, ${wayToLift(ban)}.`),
    };
  }
  return null;
}

function wayToLift(ban: Ban): Hint {
  const { layer } = ban.cite;
  if (layer === "organisation") return "ask whoever keeps that policy";
  const where = layer === "enclosing" ? " in the enclosing project's own folder" : "";
  return advise`${unblockStep(ban)}${where} lifts it`;
}

/** Names that a file system or a reader would take for the same compare equal. */
export function foldName(name: string): string {
  const visible = name.normalize("NFKC").replace(/\p{Default_Ignorable_Code_Point}/gu, "");
  return visible
    .toLowerCase()
    .trim()
    .replace(/[\s_]+/g, "-");
}

function match({ entry, source }: Ban, skill: Identity, keys?: Policy["keys"]): string | null {
  const { name, versions, digest, fingerprint, file, key } = entry;
  // A skill may call itself demo@1.0.0, which the ban of that spelling has to catch too.
  const spelled =
    versions && skill.name.includes("@") ? matchName(`${name}@${versions}`, skill) : null;
  // Each is undefined if the entry has no such condition. The costly one comes last.
  const conditions: (() => string | null | undefined)[] = [
    () => spelled ?? (name && matchName(name, skill)),
    () => (spelled ? undefined : versions && matchVersion(versions, skill.version)),
    () => (source ? matchSource(source, skill.origin) : undefined),
    () =>
      key &&
      (skill.signer === key || isSignedUnder(key, skill.tree, keys)
        ? `it is signed by ${key}`
        : null),
    () => file && matchFile(file, skill),
    () => (digest || fingerprint) && matchContent(entry, skill),
  ];
  const facts: string[] = [];
  for (const condition of conditions) {
    const fact = condition();
    if (fact === null) return null;
    if (fact) facts.push(fact);
  }
  return facts.join(" and ");
}

function matchPlugin(ban: Ban, { plugins = [] }: Identity): string | null {
  for (const plugin of plugins) {
    const matched = match(ban, plugin);
    if (matched !== null) return `it belongs to ${plugin.name}, which is banned as ${matched}`;
  }
  return null;
}

function matchName(banned: string, { name, aliases = [] }: Identity): string | null {
  const found = [name, ...aliases].find((one) => foldName(one) === foldName(banned));
  return found === undefined ? null : `its name is ${found}`;
}

function matchVersion(range: string, version: string | null): string | null {
  const options = { includePrerelease: true };
  const parsed = coerce(version, options);
  // Otherwise deleting one line of the header would lift the ban.
  if (!parsed) return `it has no version that would put it outside ${range}`;
  return satisfies(parsed, range, options) ? `its version ${version} is in ${range}` : null;
}

/** Unlike trust, a ban covers all that lies below it, by whichever route that is reached. */
export function matchSource(
  { id, gitId, subpath }: SourcePattern,
  origin: Pick<Origin, "id" | "path"> | null,
): string | null {
  if (!origin) return null;
  const place = placeWithin(origin.id, origin.path);
  const covered = [id, gitId ?? id].some((one) => place.startsWith(placeWithin(one, subpath)));
  return covered ? `it comes from ${id}${subpath && `/${subpath}`}` : null;
}

function placeWithin(id: string, path: string): string {
  const root = id.startsWith("file:") ? fileURLToPath(id) : id.replace(/^https?:\/\//, "");
  return `${root}/${path}/`.replace(/[/\\]+/g, "/").toLowerCase();
}

function matchFile(hash: string, { tree }: Identity): string | null {
  const found = tree.files.find(({ sha256 }) => `sha256:${sha256}` === hash);
  return found ? `its file ${found.path} has the hash ${hash}` : null;
}

function matchContent(entry: Ban["entry"], { tree }: Identity): string | null {
  if (tree.digest === entry.digest) return `its digest is ${tree.digest}`;
  const similarity = entry.fingerprint ? asCopyOf(entry.fingerprint, tree) : null;
  if (!similarity) return null;
  const { instructions, files } = similarity;
  // A plugin has no SKILL.md of its own.
  const [share, part] = instructions > 0 ? [instructions, "instructions"] : [files ?? 0, "files"];
  return `it is a copy of ${entry.label ?? "a banned skill"}, with ${Math.round(share * 100)}% of its ${part}`;
}
