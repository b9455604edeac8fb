import {
  createFile,
  createTree,
  ENTRY_FILE,
  entryFileOf,
  readEntry,
  readTree,
  type SkillTree,
} from "@skillberth/bundle";
import type { SkillAtPath } from "@skillberth/discover";
import {
  type Diagnostic,
  decodeText,
  isBinary,
  type Limits,
  positionsIn,
  readHeader,
  SkillberthError,
} from "@skillberth/schema";
import { type Outline, outlineOf, SECTIONS, sectionOf, stepsOf } from "./sections.js";
import { checksIn } from "./verification.js";

export const REMEDIES = {
  "forge-folder-missing": "Put the skill's scripts in scripts/, and its background in references/.",
  "forge-triggers": 'Add "Use when A, or B", or quote what people say to ask for it.',
  "forge-section-missing": `Give it these headings: ${SECTIONS.join(", ")}.`,
  "forge-section-order": `Put them in this order: ${SECTIONS.join(", ")}.`,
  "forge-section-empty": "Fill it in.",
  "forge-steps": 'Number the steps, and end each with "Done when:" and the sign that it worked.',
  "forge-when-not": 'Add a sentence such as "Do not use this skill when …".',
  "forge-verification": "Give one code block in sh, bash, js, python or powershell.",
  "forge-placeholder": "Replace it with the real thing.",
  "forge-masked": "Put an environment variable in its place, and list that under Assumptions.",
};
type Code = keyof typeof REMEDIES;
type Fault = [code: Code, message: string, offset: number];

const MARKER = /TODO\(forge\)/g;
/** Only outside code, where `grep TODO` is a real step. */
const PLACEHOLDER =
  /\b(?:TODO|TBD|FIXME)\b(?! ?\p{Ll}|\(forge\))|(?<=^[\s*>\d.-]{0,8})(?:TODO|TBD|FIXME) |\{\{[^{}\n]{1,60}\}\}|[<[](?:placeholder|fill in|insert|describe)\b[^<>[\]\n]{0,80}[>\]](?![(:[])|\b[Ll]orem ipsum/gmu;
const COMPLETION = /\b(?:done when|evidence(?: of completion)?)[*_]{0,2}:[\s*_]*[^\s*_]/i;
const WHEN_NOT =
  /\b(?:(?:not|never|don['’]t|avoid) (?:to |be )?(?:use|using|used|apply|run|for)|not (?:suitable|meant|intended)|unsuitable)\b/i;
const MIN_TRIGGERS = 2;

/** The rules that the `forge` profile adds to `standard`. */
export function checkForged(tree: SkillTree): Diagnostic[] {
  const entry = entryFileOf(tree);
  const outline = outlineOf(entry?.bytes ?? Buffer.alloc(0));
  const missing = ["scripts/", "references/"]
    .filter((folder) => !tree.files.some(({ path }) => path.startsWith(folder)))
    .map((folder): Fault => ["forge-folder-missing", `There is no file in ${folder}.`, 0]);
  const faults = [
    ...missing,
    ...descriptionFaults(outline),
    ...sectionFaults(outline),
    ...contentFaults(outline),
    ...matches(outline.prose, PLACEHOLDER, "forge-placeholder"),
    ...leftovers(outline.text),
  ];
  return [
    ...located(entry?.path ?? ENTRY_FILE, outline.text, faults),
    ...tree.files.flatMap((file) => {
      const text = file === entry || isBinary(file.bytes) ? "" : decodeText(file.bytes).text;
      return located(file.path, text, matches(text, MARKER, "forge-placeholder"));
    }),
  ];
}

/** `checkForged` for a skill where it lies. */
export function checkForgedAt({ source, location }: SkillAtPath, limits: Limits): Diagnostic[] {
  const { folder, entry } = location;
  try {
    if (entry.toLowerCase() === "skill.md")
      return checkForged(readTree(source, folder, { limits, outsideLinks: "omit" }));
    const bytes = readEntry(source, `${folder}/${entry}`, { limits });
    return checkForged(createTree([createFile(ENTRY_FILE, bytes)])).map((fault) => ({
      ...fault,
      file: entry,
    }));
  } catch (error) {
    if (!(error instanceof SkillberthError)) throw error;
    return [error.toDiagnostic(entry)];
  }
}

/** Quoted phrases count in any language; in English, so does each clause after "when". */
function countTriggers(description: string): number {
  const quoted = description.match(/"[^"]+"|“[^”]+”|„[^“]+“|«[^»]+»|「[^」]+」/g) ?? [];
  const occasions =
    /\b(?:when(?:ever)?|use (?:it |this skill )?(?:for|if|after|before|to)|triggers?)\b(.*)/is.exec(
      description,
    );
  const clauses = occasions?.[1]?.split(/[,;]|\. |\bor\b/).filter((part) => /\w{3}/.test(part));
  return Math.max(quoted.length, clauses?.length ?? 0);
}

function descriptionFaults({ text }: Outline): Fault[] {
  const description = readHeader(text).header.description ?? "";
  const at = Math.max(0, text.search(/^description:/m));
  const count = countTriggers(description);
  const message = `The description names ${count} of the ${MIN_TRIGGERS} or more occasions for using the skill that it needs.`;
  const poor: Fault[] = count < MIN_TRIGGERS ? [["forge-triggers", message, at]] : [];
  const left = matches(description, PLACEHOLDER, "forge-placeholder");
  return [...poor, ...left.map(([code, text]): Fault => [code, text, at])];
}

function sectionFaults(outline: Outline): Fault[] {
  const { sections, text } = outline;
  const missing = SECTIONS.filter((name) => !sectionOf(outline, name)).map(
    (name): Fault => ["forge-section-missing", `There is no "${name}" section.`, 0],
  );
  const misplaced = sections.flatMap(({ name, at }, index): Fault[] => {
    const before = sections[index - 1];
    if (!before || before.at < at) return [];
    return [["forge-section-order", `"${name}" stands before "${before.name}".`, at]];
  });
  const empty = sections
    .filter(
      ({ from, to }) => !/[\p{L}\p{N}]/u.test(text.slice(from, to).replace(/<!--.*?-->/gs, "")),
    )
    .map(({ name, at }): Fault => ["forge-section-empty", `"${name}" is empty.`, at]);
  return [...missing, ...misplaced, ...empty];
}

function contentFaults(outline: Outline): Fault[] {
  const faults: Fault[] = [];
  const steps = stepsOf(outline);
  const stepsSection = sectionOf(outline, "Steps");
  if (stepsSection && steps.length === 0)
    faults.push(["forge-steps", "There is no numbered step.", stepsSection.at]);
  steps.forEach(({ text, from }, index) => {
    if (!COMPLETION.test(text))
      faults.push(["forge-steps", `Step ${index + 1} names no evidence of completion.`, from]);
  });

  const failures = sectionOf(outline, "Failure modes");
  if (
    failures &&
    !WHEN_NOT.test(outline.prose.slice(failures.from, failures.to).replace(/[\s*_]+/g, " "))
  ) {
    faults.push([
      "forge-when-not",
      '"Failure modes" does not say when not to use the skill.',
      failures.at,
    ]);
  }
  const test = sectionOf(outline, "Verification test");
  const checks = checksIn(outline).length;
  if (test && checks !== 1) {
    faults.push([
      "forge-verification",
      `The verification test has ${checks} runnable code blocks, not one.`,
      test.at,
    ]);
  }
  return faults;
}

function leftovers(text: string): Fault[] {
  return [
    ...matches(text, MARKER, "forge-placeholder"),
    ...matches(text, /\[masked\]/g, "forge-masked"),
  ];
}

function matches(text: string, pattern: RegExp, code: Code): Fault[] {
  const what = code === "forge-masked" ? "A masked secret" : "A placeholder";
  return [...text.matchAll(pattern)].map((match) => [
    code,
    `${what} is left: ${match[0].trim()}`,
    match.index,
  ]);
}

function located(file: string, text: string, faults: readonly Fault[]): Diagnostic[] {
  if (faults.length === 0) return [];
  const positionAt = positionsIn(text);
  return faults
    .toSorted((left, right) => left[2] - right[2])
    .map(([code, message, offset]) => {
      const severity = code === "forge-masked" ? "warning" : "error";
      return { code, severity, message, remedy: REMEDIES[code], file, ...positionAt(offset) };
    });
}
