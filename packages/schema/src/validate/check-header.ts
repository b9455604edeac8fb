import { isCollection, isNode, visit } from "yaml";
import { type Position, positionsIn } from "../diagnostic.js";
import { checkAgainstSchema } from "../documents/check.js";
import { CLAUDE_CODE_KEYS, CLAUDE_CODE_SWITCHES } from "../header/agent-keys.js";
import { countLineBreaks, splitFrontmatter, toLineFeeds } from "../header/frontmatter.js";
import { isRecord, metadataOf, SPEC_KEYS, STANDARD_KEYS } from "../header/model.js";
import { DEPENDENCY_LISTS, fromPortable, LIST_KEYS } from "../header/portable.js";
import type { HeaderReading } from "../header/read.js";
import { declaredDependencies, toBoolean } from "../header/to-model.js";
import { parseYaml } from "../header/yaml.js";
import { nameProblem, suggestName } from "../names.js";
import { closestMatch } from "../suggest.js";
import { countCharacters } from "../text.js";
import { checkAgreement } from "./check-agreement.js";
import type { HeaderCode, Profile } from "./codes.js";

export interface HeaderCheck {
  reading: HeaderReading;
  text: string;
  folderName: string | null;
  profile: Profile;
  report(code: HeaderCode, message: string, at: Position): void;
}

const MAX_DESCRIPTION = 1024;
/** Claude Code lists `description` and `when_to_use` together, cut at this length. */
const CLAUDE_CODE_LISTING = 1536;
const ADVISED_LINES = 500;
/** JSON Schema's words, as a header's author knows them. */
const WORDS: Record<string, string> = {
  NOT: "not",
  object: "a map",
  string: "text",
  array: "a list",
};
const KNOWN_KEYS = [...SPEC_KEYS, ...STANDARD_KEYS, ...CLAUDE_CODE_KEYS];

export function checkHeader(check: HeaderCheck): void {
  if (Object.keys(check.reading.written).length === 0) return;
  for (const step of [
    checkName,
    checkDescription,
    checkKeys,
    checkDependencyKinds,
    checkMetadata,
    checkValues,
    checkBody,
    checkAgreement,
  ]) {
    step(check);
  }
  if (check.profile === "spec" || check.profile === "claude-ai") checkReferenceYaml(check);
}

function checkName({ reading, folderName, profile, report }: HeaderCheck): void {
  const { name } = reading.header;
  if (name === null) return;
  const at = reading.locate("name");
  const ascii = profile === "claude-ai";
  const problem = nameProblem(name, { ascii });
  if (problem) {
    const better = suggestName(name, { ascii });
    report(
      "name-invalid",
      `The name "${name}" ${problem}.${better ? ` "${better}" would do.` : ""}`,
      at,
    );
  }
  if (folderName !== null && folderName.normalize("NFKC") !== name.normalize("NFKC")) {
    report("name-mismatch", `The name "${name}" differs from its folder, "${folderName}".`, at);
  }
  const reserved = (ascii ? /anthropic|claude/ : /^synced$/).exec(name);
  if (reserved) report("name-reserved", `The name holds the reserved word "${reserved[0]}".`, at);
}

function checkDescription({ reading, report }: HeaderCheck): void {
  const { description, whenToUse } = reading.header;
  if (description === null) return;
  const at = reading.locate("description");
  const length = countCharacters(description);
  if (length > MAX_DESCRIPTION) {
    report(
      "description-too-long",
      `The description has ${length} characters; the limit is ${MAX_DESCRIPTION}.`,
      at,
    );
  }
  const listed = length + countCharacters(whenToUse ?? "");
  if (listed > CLAUDE_CODE_LISTING) {
    report(
      "description-cut",
      `With when_to_use it has ${listed} characters; Claude Code shows ${CLAUDE_CODE_LISTING}.`,
      at,
    );
  }
  if (/[<>]/.test(description)) {
    report(
      "description-markup",
      "The description holds an angle bracket, which uploads refuse.",
      at,
    );
  }
}

function checkKeys({ reading, profile, report }: HeaderCheck): void {
  const { written, header, locate } = reading;
  const allowed = profile === "claude-code" ? [...SPEC_KEYS, ...CLAUDE_CODE_KEYS] : SPEC_KEYS;
  for (const key of Object.keys(header.raw)) {
    if (!allowed.includes(key)) {
      const fate =
        profile === "claude-code" ? "Claude Code ignores" : "The specification does not allow";
      report("key-unknown", `${fate} the top-level key "${key}".`, locate(key));
    }
    // Short keys are too alike: `role` is not a slip for `model`.
    const meant =
      KNOWN_KEYS.includes(key) || key.length < 6 ? null : closestMatch(key, KNOWN_KEYS, 2);
    if (meant && !(meant in written))
      report("key-misspelled", `"${key}" looks like "${meant}".`, locate(key));
  }
  for (const key of CLAUDE_CODE_SWITCHES) {
    if (profile === "claude-code" && key in written && toBoolean(written[key]) === null) {
      report("field-invalid", `"${key}" must be true or false.`, locate(key));
    }
  }
  for (const key of LIST_KEYS.filter((name) => typeof written[name] === "string")) {
    report("list-as-text", `"${key}" is text, and was split at its commas.`, locate(key));
  }
}

/** What stands under a misspelled kind would be left out of every export. */
function checkDependencyKinds({ reading: { written, locate }, report }: HeaderCheck): void {
  const kinds = [...DEPENDENCY_LISTS, "skills"];
  for (const kind of Object.keys(declaredDependencies(written))) {
    const meant = kinds.includes(kind) ? null : closestMatch(kind, kinds, 1);
    if (!meant) continue;
    const at =
      "dependencies" in written
        ? locate("dependencies", kind)
        : locate("metadata", `dependencies.${kind}`);
    report("key-misspelled", `"dependencies.${kind}" looks like "dependencies.${meant}".`, at);
  }
}

function checkMetadata({ reading: { header, written, locate }, report }: HeaderCheck): void {
  const { raw } = header;
  const unquoted = (text: unknown, value: unknown): string =>
    `Unquoted, version ${text} is the number ${value} to other YAML readers.`;
  if (typeof raw.version === "number") {
    report("version-unquoted", unquoted(written.version, raw.version), locate("version"));
  }
  if (!isRecord(raw.metadata) || !isRecord(written.metadata)) return;

  for (const [key, value] of Object.entries(raw.metadata)) {
    const [text, at] = [written.metadata[key], locate("metadata", key)];
    if (key === "version" && typeof value === "number") {
      report("version-unquoted", unquoted(text, value), at);
    } else if (typeof value !== "string") {
      const found = Array.isArray(value)
        ? "list"
        : isRecord(value)
          ? "map"
          : value === null
            ? "blank"
            : typeof value;
      report("metadata-not-text", `"metadata.${key}" is a ${found}; metadata holds only text.`, at);
    }
    const top = written[key];
    if (
      STANDARD_KEYS.includes(key) &&
      typeof top === "string" &&
      typeof text === "string" &&
      top !== text
    ) {
      report(
        "field-conflict",
        `"${key}" is ${top}, but "metadata.${key}" is ${text}. The first counts.`,
        at,
      );
    }
  }
}

/** Puts the facts of either spelling into the standard shape, and checks that against the schema. */
function checkValues({ reading: { header, written, locate }, profile, report }: HeaderCheck): void {
  const metadata = metadataOf(written);
  const version2 = profile === "standard" || (profile === "lenient" && header.schemaVersion === 2);
  const fields: Record<string, unknown> = {};
  for (const key of ["license", "compatibility", "metadata", "allowed-tools"])
    fields[key] = written[key] ?? undefined;
  for (const key of version2 ? STANDARD_KEYS : []) {
    fields[key] = fromPortable(key, written[key] ?? metadata[key] ?? undefined);
  }
  if (version2) {
    const declared = declaredDependencies(written);
    if (Object.keys(declared).length > 0)
      fields.dependencies = fromPortable("dependencies", declared);
    fields.type = header.type ?? fields.type;
    fields.author = header.author ?? fields.author;
  }

  for (const { path, keyword, message } of checkAgainstSchema("header-v2", fields)) {
    const [key = ""] = path;
    if (key === "name" || key === "description") continue;
    const at = key in written ? locate(...path) : locate("metadata", path.slice(0, 2).join("."));
    if (keyword === "required") {
      report("field-missing", `The standard header needs "${key}".`, locate());
    } else if (keyword === "pattern" && key === "version") {
      report("version-not-semver", `"${header.version}" is not a semantic version.`, at);
    } else if (keyword === "pattern") {
      report("field-invalid", `"${key}" must be a date written year first, as 2026-01-31.`, at);
    } else {
      const plain = message.replace(
        /NOT|(?<=be )(object|string|array)$/,
        (word) => WORDS[word] ?? word,
      );
      report("field-invalid", `${plain}.`, at);
    }
  }
}

function checkBody({ reading, report }: HeaderCheck): void {
  const lines = countLineBreaks(reading.body);
  if (lines > ADVISED_LINES) {
    const message = `The body has ${lines} lines; the specification advises under ${ADVISED_LINES}.`;
    report("body-long", message, { line: reading.bodyLine, column: 1 });
  }
}

/** The reference validator reads a subset of YAML. */
function checkReferenceYaml({ text, report }: HeaderCheck): void {
  const parts = splitFrontmatter(text);
  if (typeof parts === "string") return;
  const yaml = toLineFeeds(parts.yaml);
  const positionAt = positionsIn(toLineFeeds(parts.opening) + yaml);
  const at = (offset: number): Position => positionAt(toLineFeeds(parts.opening).length + offset);

  visit(parseYaml(yaml), (_, node) => {
    if (!isNode(node)) return undefined;
    const feature =
      isCollection(node) && node.flow
        ? "brackets and braces"
        : node.anchor
          ? "anchors"
          : node.tag
            ? "tags"
            : null;
    if (feature === null) return undefined;
    report(
      "yaml-unsupported",
      `The reference validator refuses YAML ${feature}.`,
      at(node.range?.[0] ?? 0),
    );
    return visit.SKIP;
  });
}
