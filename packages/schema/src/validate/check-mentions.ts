// Files that the instructions name in code, and that the skill does not have. Most paths in a skill
// are its user's, so only those count that are plainly meant as the skill's own.
import { posix } from "node:path";
import { fencesIn, scanMarkdown } from "@skillberth/syntax";
import { type Diagnostic, positionsIn } from "../diagnostic.js";
import type { HeaderReading } from "../header/read.js";
import { closestMatch } from "../suggest.js";
import type { LinkContext } from "./check-links.js";
import { diagnose } from "./codes.js";

const SKILL_FOLDER = "(?:scripts|references?|assets|templates|examples|resources)/";
const ANCHOR = String.raw`\$\{?CLAUDE_SKILL_DIR\}?"?/|\{baseDir\}/`;
const NAME = String.raw`[\w.\u00c0-\u1fff\u3040-\ud7ff-]{1,100}`;
const FILE_PATH = new RegExp(
  String.raw`(?<![^\s\x60"'(=@])(?:(${ANCHOR})|(?:\./)?(?=${SKILL_FOLDER}))((?:${NAME}/){0,12}${NAME}\.[a-z]\w{0,7})(?=$|[\s\x60"'),:;#])`,
  "g",
);
/** What is the skill's own even where it has no such folder. */
const BY_CONVENTION =
  /^(?:scripts\/[^/]+\.(?:py|[cm]?[jt]s|sh|bash|ps1|rb|pl|r|go)|references?\/[^/]+|assets\/[^/]+\.(?:docx|xlsx|pptx|pdf|md|txt|tex|csv))$/i;
const PLACEHOLDER = /(?:^|[/_.-])(?:foo|bar|xxx+|your|my|example|name|filename|[A-Z])(?=[/_.-])/;
/** Words before a path that make it one to be written, or an illustration. */
const MAKING =
  /\b(?:creat|generat|writ|sav|output|produc|add|scaffold|renam|remov|delet)(?:e[sd]?|s|ing|ed|ten)?\b|\b(?:e\.g|for example|such as|like|touch|tee)\b|\bExamples?\W{0,2}:|(?:\s>>?|\s-o|--out\w*)[\s=]*["']?$/i;
/** One of these after such a word turns it back, as in "To write the form, run". */
const USING =
  /\b(?:run|running|execute|call|use|using|with|via|from|see|read|python3?|node|bash|sh)\b/i;
/** Words just before a path that give it another owner, or rule it out. */
const DISOWNING =
  /(?:(?<!\bthis skill|\bthe skill|\blet|\bhere|\bthat|\bit)['’]s|\b(?:its|their|your))\s+(?:own\s+)?[`*]*$/i;
/** Anywhere before it in its sentence: what the user has to bring, or must leave alone. */
const NOT_OURS =
  /\bmust (?:contain|have|include|provide)\b|\b(?:do(?:es)? \W*not\W*|don['’]t|never) (?:use|run|call|edit|modify)\b[^,:]*$/i;
const HYPOTHETICAL = /^`[^.\n]{0,80}\b(?:would|could|might) (?:be|hold|contain)\b/;
const OTHER_ROOT =
  /\$(?!\{?\w*SKILL_(?:DIR|ROOT|PATH|HOME)\b|\{?\w*PLUGIN_ROOT)(?:\{[^}\s]+\}|\w+)"?$/;
const SKILL_NAME = /\b[a-z0-9]{1,40}(?:(?:-[a-z0-9]{1,40}){1,8}\b|(?=\W{1,3}skill\b))/g;
/** How much text before a path may name the neighbouring skill that it belongs to. */
const NEARBY = 1200;
/** How far above a skill its plugin's or repository's folder may lie. */
const SURROUNDINGS = ["..", "../..", "../../..", "../../../.."];

export function checkMentions(
  { body, bodyLine }: HeaderReading,
  file: string,
  { files, dependencies, exists }: LinkContext,
): Diagnostic[] {
  const paths = files.map(({ path }) => path);
  const has = new Set(paths);
  const folders = new Set(paths.map((path) => path.split("/")[0]));
  const declared = [...dependencies.tools, ...dependencies.services, ...dependencies.workflows];

  const isMeant = (path: string): boolean => {
    const [folder = ""] = path.split("/");
    if (PLACEHOLDER.test(path)) return false;
    return folders.has(folder) || BY_CONVENTION.test(path);
  };
  const isElsewhere = (path: string): boolean =>
    paths.some((other) => other.endsWith(`/${path}`)) ||
    SURROUNDINGS.some((folder) => exists?.(`${folder}/${path}`));

  /** The text also gives it in full, below a folder that is not the skill. */
  const isSpelledOut = (path: string): boolean =>
    body
      .split(`/${path}`)
      .slice(0, -1)
      .some((before) => OTHER_ROOT.test(before.slice(-120)));
  const isNeighbours = (path: string, before: string): boolean =>
    [...new Set(before.match(SKILL_NAME))].some((name) => exists?.(`../${name}/${path}`));

  const missing = [...body.matchAll(FILE_PATH)].flatMap(
    ({ 0: whole, 1: anchor, 2: written = "", index }) => {
      const path = posix.normalize(written).normalize("NFC");
      if (has.has(path) || !(anchor || isMeant(path)) || exists?.(path)) return [];
      if (declared.includes(posix.parse(path).name) || (!anchor && isElsewhere(path))) return [];
      // The text of a link is judged with the link.
      if (body.startsWith("`](", index + whole.length)) return [];
      const before = body.slice(Math.max(index - NEARBY, 0), index);
      const sentence = lastSentenceOf(before.slice(-240));
      const after = body.slice(index + whole.length, index + whole.length + 120);
      const isOthers = (): boolean =>
        DISOWNING.test(sentence) ||
        NOT_OURS.test(sentence) ||
        HYPOTHETICAL.test(after) ||
        isSpelledOut(path) ||
        isNeighbours(path, before);
      return { path, index, isExcused: isToBeMade(sentence) || (!anchor && isOthers()) };
    },
  );
  if (missing.length === 0) return [];

  const code = [...fencesIn(body), ...scanMarkdown(body, (text) => text.includes("`")).codeSpans];
  const settled = new Set(missing.filter(({ isExcused }) => isExcused).map(({ path }) => path));
  const positionAt = positionsIn(body);
  return missing.flatMap(({ path, index }) => {
    if (settled.has(path) || !code.some(({ from, to }) => from <= index && index < to)) return [];
    settled.add(path);
    const { line, column } = positionAt(index);
    const near =
      paths.find((other) => posix.basename(other) === posix.basename(path)) ??
      closestMatch(path, paths);
    const message = `The instructions name ${path}, and the skill has no such file.${near ? ` Did you mean ${near}?` : ""}`;
    return diagnose("file-missing", message, { file, line: line + bodyLine - 1, column });
  });
}

/** Prose may be wrapped, so a line that ends in a word or a comma goes on, unless an item follows. */
function lastSentenceOf(text: string): string {
  const unwrapped = text.replace(/(?<=^[^#`\n].*[a-z,]|`,)\r?\n[ \t]*(?=[a-z]|`(?!`))/gm, " ");
  return unwrapped.split(/\n|(?<!e\.g)[.;] /).at(-1) ?? "";
}

function isToBeMade(sentence: string): boolean {
  const [, ...afterMaking] = sentence.split(MAKING);
  // A word in another path, as in `run.sh`, is no verb.
  const words = afterMaking.at(-1)?.replace(/`[^`\s]+`/g, "");
  return words !== undefined && !USING.test(words);
}
