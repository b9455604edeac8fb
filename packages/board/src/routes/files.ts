// A request names a file only as a key into the skill's tree, so no path of its reaches the disk.
import type { SkillFile } from "@skillberth/bundle";
import type { Inspection, Skill } from "@skillberth/library";
import {
  DEFAULT_LIMITS,
  decodeText,
  encodeText,
  isBinary,
  SkillberthError,
  usage,
} from "@skillberth/schema";
import { contains, realPath } from "@skillberth/workspace";
import type { LiveLibrary } from "../live/live.js";

export async function inspect({ library }: LiveLibrary, skill: Skill): Promise<Inspection> {
  // The library follows such a link, as agents do. A page must not show what lies at its end.
  if (!contains(realPath(skill.dir), realPath(skill.entry))) {
    throw new SkillberthError({
      kind: "unsafe",
      code: "link-outside",
      message: `The entry file of ${skill.name} is a link out of its folder, so it is not shown.`,
      hint: "Link the whole folder instead, or replace the link with a copy.",
    });
  }
  return withoutLinkedFiles((await library.inspector())(skill));
}

/** Digest, trust and findings still cover them, as an agent would read them. */
function withoutLinkedFiles(inspection: Inspection): Inspection {
  const { tree, assess } = inspection;
  const outside = inspection.linkedOut();
  const files = tree.files.filter(({ path }) => !outside.includes(path));
  const links = outside.map((path) => ({ path, reason: "outside-link" as const }));
  return {
    ...inspection,
    tree: { ...tree, files, omitted: [...tree.omitted, ...links] },
    async assess() {
      const { report, decision } = await assess();
      const findings = report.findings.map((finding) =>
        outside.includes(finding.file) ? { ...finding, excerpt: "" } : finding,
      );
      return { report: { ...report, findings }, decision };
    },
  };
}

export function fileIn({ tree }: Inspection, path: string): SkillFile {
  const file = tree.files.find((one) => one.path === path);
  if (file) return file;
  throw usage("file-not-found", `The skill has no file "${path}".`, "Choose one from its files.");
}

/** As the editor holds it: CRLF throughout becomes LF, and mixed endings stay as they are. */
export function editorText(bytes: Buffer): string | null {
  if (isBinary(bytes) || bytes.length > DEFAULT_LIMITS.entryBytes) return null;
  const { text } = decodeText(bytes);
  return usesCrlf(text) ? text.replaceAll("\r\n", "\n") : text;
}

/** The editor's text, stored the way that `original` was. */
export function bytesLike(original: Buffer | undefined, edited: string): Buffer {
  if (!original) return Buffer.from(edited);
  const stored = decodeText(original);
  const text = usesCrlf(stored.text) ? edited.replace(/\r?\n/g, "\r\n") : edited;
  const bytes = encodeText({ ...stored, text });
  // Windows-1252 cannot hold every character, and none may be lost.
  return decodeText(bytes).text === text ? bytes : Buffer.from(text);
}

function usesCrlf(text: string): boolean {
  return text.includes("\r\n") && !/(?<!\r)\n/.test(text);
}
