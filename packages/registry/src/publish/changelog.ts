import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { OwnSkill } from "@skillberth/discover";
import { decodeText, encodeText, scanMarkdown } from "@skillberth/schema";

const FILE = "CHANGELOG.md";
/** `## 1.2.0`, `## [1.2.0] - 2026-01-31`, `## v1.2.0 (…)` and `## Unreleased`. */
const HEADING = /^##[ \t]+\[?v?(\d[\w.+-]*|unreleased)[^\r\n]*/gim;

interface Section {
  version: string;
  start: number;
  body: string;
  end: number;
}

/** A one-file workflow has no folder to keep its changelog in. */
export function changelogPath({ name, path, flat, scope }: OwnSkill): string {
  if (flat) return join(scope.stateDir, "changelogs", `${encodeURIComponent(name)}.md`);
  return join(path, readdirSync(path).find((file) => /^changelog\.md$/i.test(file)) ?? FILE);
}

/** What a changelog says about one version. */
export function changesIn(changelog: Buffer | null, version: string): string | undefined {
  const sections = changelog ? sectionsOf(decodeText(changelog).text) : [];
  return sections.find((section) => section.version === version)?.body || undefined;
}

/** Adds a version above the others. Notes under "Unreleased" become part of it. */
export function addEntry(
  changelog: Buffer | null,
  { version, date, notes }: { version: string; date: string; notes: readonly string[] },
): Buffer | null {
  const decoded = decodeText(changelog ?? Buffer.from("# Changelog\n"));
  const { text } = decoded;
  const [first] = sectionsOf(text);
  const pending = first && ["unreleased", version].includes(first.version) ? first : undefined;
  // Indented, a note's later lines can start no section of their own.
  const items = notes.map((note) => `- ${note.trim().replace(/\r\n?|\n/g, "\n  ")}`);
  const body = [pending?.body ?? "", ...items].filter(Boolean).join("\n");
  if (body === "") return null;

  const ending = /\r\n|\r/.exec(text)?.[0] ?? "\n";
  const entry = `## ${version} - ${date}\n\n${body}\n`.replaceAll("\n", ending);
  const above = text.slice(0, first?.start).trimEnd();
  const below = text.slice(pending?.end ?? first?.start ?? text.length);
  const parts = [above && above + ending, entry, below].filter(Boolean);
  return encodeText({ ...decoded, text: parts.join(ending) });
}

function sectionsOf(text: string): Section[] {
  const { codeBlocks } = scanMarkdown(text);
  const headings = [...text.matchAll(HEADING)].filter(
    ({ index }) => !codeBlocks.some(({ from, to }) => from <= index && index < to),
  );
  return headings.map(({ 0: heading, 1: version = "", index: start }, position) => {
    const end = headings[position + 1]?.index ?? text.length;
    const body = text
      .slice(start + heading.length, end)
      .replace(/\r\n?/g, "\n")
      .trim();
    return { version: version.replace(/^unreleased$/i, "unreleased"), start, body, end };
  });
}
