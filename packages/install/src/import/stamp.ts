// `gh skill` writes a skill's origin into its header, and lays the whole header out anew.
import { isAbsolute } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { createFile, entryFileOf, type SkillFile, type SkillTree } from "@skillberth/bundle";
import { expected, isRecord, readHeader } from "@skillberth/schema";
import type { ForeignEntry, LockedSource } from "@skillberth/standing";
import { parseVersionTag } from "@skillberth/versions";
import { parseSource, type Workspace } from "@skillberth/workspace";

type Fields = Record<string, unknown>;

const STAMP_KEY = /^(github-(repo(-id)?|ref|tree-sha|path|pinned|owner|sha)|local-path)$/;
/** With the blank lines after it, which that installer drops. */
const HEADER = /^\s*---\r?\n(?:.*\r?\n)*?---[ \t]*(?:\r?\n|$)[\r\n]*/;

/** What the header claims, as if another installer's lock had it. Null if it names no source. */
export function readStamp(tree: SkillTree, workspace: Workspace): ForeignEntry | null {
  const fields = metadataOf(headerOf(entryFileOf(tree)));
  const text = (key: string): string | null => {
    const value = fields[key];
    return (typeof value === "string" && value.trim()) || null;
  };
  const [local, owner, repo] = [text("local-path"), text("github-owner"), text("github-repo")];
  const pin = text("github-pinned");
  const facts = { hash: text("github-tree-sha"), pinned: pin !== null };
  if (repo === null)
    return local && isAbsolute(local) ? { ...facts, source: local, path: "" } : null;

  const ref = (text("github-ref") ?? pin)?.replace(/^refs\/(heads|tags)\//, "");
  // The first releases wrote the owner apart.
  const address = repo.includes(":")
    ? repo.replace(/^(?=https?:)/i, "git+")
    : `github:${owner ? `${owner}/` : ""}${repo}`;
  const source = ref ? `${address}#${ref}` : address;
  const path = text("github-path")?.replace(/(^|\/)skill\.md$|^\.$/i, "") ?? null;
  try {
    return parseSource(source, workspace).kind === "git" ? { ...facts, source, path } : null;
  } catch (error) {
    expected(error);
    return null;
  }
}

/** Unpinned, that installer's tag is only the release that was newest then, and nobody's choice. */
export function withLaterReleases(source: LockedSource): LockedSource {
  const tag = source.kind === "git" ? parseVersionTag(source.ref ?? "") : null;
  return tag ? { ...source, ref: `>=${tag.version}`, tag: tag.name } : source;
}

/** A stamped SKILL.md with the original's header back, or null if the headers differ in more. */
export function unstamped(file: SkillFile, original: SkillFile): SkillFile | null {
  const stamped = headerOf(file);
  if (!Object.keys(metadataOf(stamped)).some((key) => STAMP_KEY.test(key))) return null;
  if (!isDeepStrictEqual(withoutStamp(stamped), withoutStamp(headerOf(original)))) return null;
  const [header = ""] = HEADER.exec(original.bytes.toString()) ?? [];
  const restored = createFile(
    file.path,
    header + file.bytes.toString().replace(HEADER, ""),
    file.executable,
  );
  return restored.sha256 === file.sha256 ? null : restored;
}

function withoutStamp(header: Fields): Fields {
  const kept = Object.entries(metadataOf(header)).filter(([key]) => !STAMP_KEY.test(key));
  return { ...header, metadata: Object.fromEntries(kept) };
}

function headerOf(file: SkillFile | undefined): Fields {
  return readHeader(file?.bytes ?? "").header.raw;
}

function metadataOf({ metadata }: Fields): Fields {
  return isRecord(metadata) ? metadata : {};
}
